locals {
  overridden = "from the override"
}

resource "terraform_data" "overridden" {
  input = "from the override ${local.late.name}"
}
