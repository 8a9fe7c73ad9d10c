# terraform_data needs no provider and no account. Its output stands for a value that is only read during apply.
resource "terraform_data" "lookup" {
  input = { audit = 365, debug = 7 }
}

resource "terraform_data" "log" {
  for_each = toset(["audit", "debug"])
  input    = { retention_in_days = terraform_data.lookup.output[each.key] }
}
