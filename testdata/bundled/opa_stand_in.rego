# Takes the place of policies/builtin/testing/unknown_test.rego under OPA, which has no unknowns.
package builtin.testing

verdicts := ["pass", "fail", "indeterminate"]

unknown := "<unknown>"

other_unknown := "<other unknown>"

# Every case is printed, so that its attributes can be looked up in the providers' schemas.
agrees(id, changes, results, wanted) if {
	text := json.marshal(changes)
	print("CASE", json.marshal({"id": id, "changes": changes}))
	_as_wanted(text, results, wanted)
}

_as_wanted(text, _, _) if contains(text, "unknown")

_as_wanted(_, results, "pass") if count(results) == 0

_as_wanted(_, results, "fail") if count(results) > 0
