variable "password" {
  default   = "CANARY-password"
  sensitive = true
}

resource "terraform_data" "late" {
  input = { zero = 0, yes = true, name = "web", secret = var.password }
}

locals {
  late       = terraform_data.late.output
  id         = terraform_data.late.id
  coin       = length(local.id) > 5
  overridden = "from main.tf"
}

resource "terraform_data" "counted" {
  count = 2
  input = "${local.late.name}-${count.index}"
}

resource "terraform_data" "keyed" {
  for_each = { a = local.late.name, "b.c" = local.id }
  input    = [each.key, each.value]
}

resource "terraform_data" "overridden" {
  input = "from main.tf ${local.late.name}"
}

module "inner" {
  source   = "./modules/inner"
  for_each = toset(["x", "y"])
  name     = "${local.late.name}-${each.key}"
}

module "typed" {
  source   = "./modules/typed"
  count    = 1
  text     = local.late.zero
  settings = { port = "${local.late.zero}1", dropped = true, names = ["b", local.late.name, "b"] }
  filled   = local.late.yes ? null : "given"
  mixed    = { a = local.late.zero, b = "x" }
}

resource "terraform_data" "results" {
  for_each = {
    splat      = terraform_data.counted[*].output
    keyed      = terraform_data.keyed["a"].output
    same_id    = terraform_data.keyed["b.c"].output[1] == local.id
    modules    = { for key, inner in module.inner : key => inner.label }
    typed      = module.typed[0].all
    overridden = [local.overridden, local.from_json, local.late.name]
    choice     = local.coin ? "a" : "b"
    fallback   = try(local.late.missing, "fallback")
    secret     = ["shown", "x${local.late.secret}"]
    document   = <<-EOT
      {"Resource": "${local.id}/*", "Names": ${jsonencode([local.late.name, local.id])}}
    EOT
    indented   = <<-EOT
        deeper ${local.late.name}

      $${literal} \n
          deepest
    EOT
    flush      = <<-EOT
        deeper ${local.late.name}
flush
    EOT
    stripped   = <<-EOT
      start
      %{for name in [local.late.name, "db"]~}
        - ${name}
      %{endfor~}

      %{~if local.late.yes} yes %{else} no %{endif}
      end
    EOT
    plain      = <<EOT
  kept ${~local.late.name~}  "quoted"
EOT
  }
  input = each.value
}

output "label" {
  value = module.inner["x"].label
}
