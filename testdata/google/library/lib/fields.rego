package validator.gcp.lib

field_or(object, name, _) = value {
	value := object[name]
}

field_or(object, name, fallback) = fallback {
	not has(object, name)
}

has(object, name) {
	_ = object[name]
}
