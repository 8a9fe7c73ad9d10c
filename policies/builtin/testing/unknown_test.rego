# The only use of planverdict's own builtins, so that OPA can run the tests with this one file replaced.
package builtin.testing

# METADATA
# description: The verdicts that `expect` checks.
verdicts := ["pass", "fail", "indeterminate"]

# METADATA
# description: A value that is not known until apply.
unknown := planverdict.unknown()

# METADATA
# description: A second one, which may or may not turn out equal to the first.
other_unknown := planverdict.unknown()

# METADATA
# description: The results amount to the wanted verdict. A case that differs is printed.
agrees(id, changes, results, wanted) if {
	planverdict.verdict(results) == wanted
} else := false if {
	print(id, "is not", wanted, "on", changes) # regal ignore:print-or-trace-call
}
