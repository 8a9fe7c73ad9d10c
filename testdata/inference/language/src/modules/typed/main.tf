variable "text" {
  type = string
}

variable "settings" {
  type = object({ port = number, names = set(string), tls = optional(object({ on = optional(bool, true) }), {}) })
}

variable "filled" {
  default  = "default"
  nullable = false
}

variable "mixed" {
  type = map(any)
}

output "all" {
  value = [var.text, var.settings, var.filled, var.mixed]
}
