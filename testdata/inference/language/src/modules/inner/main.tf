variable "name" {}

variable "suffix" {
  default = "!"
}

resource "terraform_data" "this" {
  input = "${var.name}${var.suffix}"
}

output "label" {
  value = upper(terraform_data.this.output)
}
