//! One expression a line. `id` is an unknown token, `text` any string, `any` any value and `coin` either boolean.

use crate::files::FileReader;
use crate::hcl::parse_expression;
use crate::infer::eval::{Evaluator, Scope};
use crate::infer::term::{Exporter, Term};
use crate::infer::world::World;
use crate::infer::{Facts, describe, satisfies};
use crate::plan;
use crate::value::{Causes, Types, Value, json};

fn evaluated(expression: &str) -> Value {
    let plan = plan::read_plan(
        concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/shapes/empty.json").as_ref(),
        &FileReader::default(),
    )
    .unwrap();
    let facts = Facts::default();
    let unknowns = [
        ("id", Term::some_token()),
        ("text", Term::unknown(Types::STRING)),
        ("any", Term::anything()),
        ("coin", Term::unknown(Types::BOOL)),
    ];
    let mut scope = Scope {
        bindings: unknowns.map(|(name, term)| (name.into(), term)).into(),
        ..Scope::default()
    };
    let term = Evaluator::new(World::new(&plan, None, None), &facts)
        .value(&parse_expression(expression), &mut scope);
    Exporter::default().value(&term, &Causes::default())
}

#[track_caller]
fn assert_gives(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(describe(&evaluated(expression)), *expected, "{expression}");
    }
}

#[test]
fn known_parts_survive() {
    assert_gives(&[
        (r#""a-${id}-${1 + 2}""#, r#""a-…-3""#),
        (r#"format("%s/%d", id, 7)"#, r#""…/7""#),
        (r#"join(",", ["a", id])"#, r#""a,…""#),
        (r#"merge(any, { a = 1 })"#, r#"{"a": 1, …}"#),
        (r#"concat(["a"], any)"#, r#"["a", …]"#),
        (r#"flatten([["a"], [[id]]])"#, r#"["a", …]"#),
        (r#"compact(["", null, "a"])"#, r#"["a"]"#),
        (r#"element(concat([], [id, "b"]), 3)"#, r#""b""#),
        (r#"lookup({ a = any }, "b", 2)"#, "2"),
        (r#"one([for x in [1, 2] : x if x > 1])"#, "2"),
        (r#"coalesce("", null, id)"#, "a non-empty string"),
        (r#"[{ a = 1 }, { a = 2 }][*].a[0]"#, "any value"),
        (r#"[{ a = 1 }, { a = 2 }].*.a[0]"#, "1"),
        (r#"jsonencode({ a = [id] })"#, r#"JSON {"a": […]}"#),
        (r#"jsondecode("{\"a\": \"x${id}\"}").a"#, r#""x…""#),
        (r#"length(toset([id, "a"])) > 0"#, "true"),
    ]);
}

#[test]
fn the_grammar_is_terraforms() {
    assert_gives(&[
        ("{ for x in [1] : \"k\" => x == 2 ? 3 :\n 4\n}.k", "4"),
        ("{\n a = 1\n a = 2 # the last holds\n}.a", "2"),
        ("{ null = 1, true : 2 }[\"null\"]", "1"),
        (r#"[for x in ["k"] : { x = 1, (x) = 2 }][0].k"#, "2"),
        ("10 - 2 - 3 * 2 /* c */ == 2 && !false", "true"),
        ("max([1, 3]...)", "3"),
        ("[[1, 2]].0[1]", "2"),
        ("-1.5", "-1.5"),
        (r#""$${a} $$${b} %%{c} $ %""#, r#""${a} $${b} %{c} $ %""#),
        (r#""a \n ${~ 1 ~} \n b""#, r#""a1b""#),
        (
            "<<-A\n  x\n   ${trimspace(<<-B\n    y\n    B\n)}\n  A",
            r#""x\n y\n""#,
        ),
        ("<<A\n%{ if true ~}\n  x\n%{ endif ~}\nA", r#""  x\n""#),
    ]);
}

#[test]
fn strings_are_in_normal_form() {
    assert_gives(&[
        (r#""e\u0301" == "\u00e9""#, "true"),
        (r#"join("", ["e", "\u0301"]) == "\u00e9""#, "true"),
        (r#"jsondecode("\"e\\u0301\"") == "\u00e9""#, "true"),
        (r#"jsondecode("{\"e\\u0301\": 1}")["\u00e9"]"#, "1"),
        (r#"jsondecode("[\"e\\u0301\", \"${id}\"]")"#, "any value"),
    ]);
}

#[test]
fn patterns_are_gos() {
    assert_gives(&[
        (r#"can(regex("^a{1,1000}$", "a"))"#, "true"),
        (r#"can(regex("^a{1,1001}$", "a"))"#, "false"),
        (r#"can(regex("(a{1,50}b?){1,21}", "a"))"#, "false"),
        (r#"can(regex("(a{1,50})(b?){1,21}", "a"))"#, "true"),
        (r#"can(regex("\\w", "\u00e9"))"#, "false"),
        (r#"can(regex("(?P<a>x)(y)", "xy"))"#, "false"),
        (r#"regex("(a)(b)?", "a")"#, r#"["a", null]"#),
        (r#"regex("(?P<n>\\d+)", "a12").n"#, r#""12""#),
        (r#"regexall("a*", "baa")"#, r#"["", "aa"]"#),
        (r#"replace("a-b_c", "/[^a-z](.)/", "<$1>")"#, r#""a<b><c>""#),
    ]);
}

#[test]
fn networks_are_divided() {
    assert_gives(&[
        (r#"cidrsubnet("10.1.2.3/16", 8, 5)"#, r#""10.1.5.0/24""#),
        (
            r#"cidrsubnet("fd00:1::/56", 8, 17)"#,
            r#""fd00:1:0:11::/64""#,
        ),
        (r#"can(cidrsubnet("10.0.0.0/16", 2, 4))"#, "false"),
        (
            r#"cidrsubnet("10.0.0.0/16", 8, any) == "0.0.0.0/0""#,
            "false",
        ),
        (r#"cidrhost("10.0.0.0/24", -2)"#, r#""10.0.0.254""#),
        (r#"cidrnetmask("172.16.0.0/12")"#, r#""255.240.0.0""#),
        (
            r#"cidrsubnets("10.1.0.0/16", 8, 4, 8)"#,
            r#"["10.1.0.0/24", "10.1.16.0/20", "10.1.32.0/24"]"#,
        ),
        ("length(cidrsubnets(id, 2, 2))", "2"),
    ]);
}

#[test]
fn yaml_is_terraforms() {
    assert_gives(&[
        (
            r#"yamldecode("[yes, 010, 0x1F, 2012-10-17, '1', ~, 10.0.0.0/8]")"#,
            r#"[true, 10, 31, "2012-10-17T00:00:00Z", "1", null, "10.0.0.0/8"]"#,
        ),
        (r#"yamldecode("<<: [{a: 1}, {a: 2}]").a"#, "2"),
        (r#"yamldecode("1_000")"#, "any value"),
        (
            r#"yamldecode("a: \"x${id}\"\nb: 1")"#,
            r#"{"a": "x…", "b": 1}"#,
        ),
        // Outside double quotes, the token may hold `: ` or ` #`.
        (r#"yamldecode("a: x${id}\nb: 1")"#, "any value"),
        (
            r#"yamlencode({ a = [1, { b = "x\ny" }], c = {} })"#,
            r#""\"a\":\n- 1\n- \"b\": |-\n    x\n    y\n\"c\": {}\n""#,
        ),
    ]);
}

#[test]
fn sets_keep_their_sure_members() {
    assert_gives(&[
        (
            r#"setintersection(["b", "a"], ["a", "b", "c"])"#,
            r#"["a", "b"]"#,
        ),
        (r#"setsubtract(["a", "b"], ["b"])"#, r#"["a"]"#),
        (r#"setintersection(["a", "b"], ["a", id])"#, r#"["a", …]"#),
        (r#"setproduct(["a"], [id, "c"])[1]"#, r#"["a", "c"]"#),
        (r#"index(["a", "b", id], "b")"#, "1"),
        (r#"index([id, "b"], "b")"#, "a number"),
    ]);
}

#[test]
fn one_value_equals_itself() {
    assert_gives(&[
        ("id == id", "true"),
        (r#""${id}/*" == "${id}/*""#, "true"),
        (r#""${id}/*" == id"#, "false"),
        (r#"id == """#, "false"),
        ("id == text", "a boolean"),
        ("any == null", "a boolean"),
    ]);
}

#[test]
fn what_may_go_either_way_is_not_decided() {
    assert_gives(&[
        ("coin ? id : null", "a non-empty string or null"),
        (r#"true ? 1 : "a""#, r#"1 or "1""#),
        (r#"(true ? { a = 1, b = "x" } : {}).a"#, r#"1 or "1""#),
        (r#"merge({ a = 1 }, any).a"#, "any value"),
        (r#"{ a = 1, (text) = 2 }.a"#, "1 or 2"),
        (r#"try(any.a, "b")"#, r#"any value or "b""#),
        (r#"try({}.a, "b")"#, r#""b""#),
        ("can(any.a)", "a boolean"),
        (r#"length(toset([id, "a"])) == 2"#, "a boolean"),
        (r#"length(compact([text])) == 1"#, "a boolean"),
        ("[] == tolist([])", "a boolean"),
        // The text may hold a quote, and so more members.
        (r#"jsondecode("{\"a\": \"${text}\"}")"#, "any value"),
        ("provider::aws::arn_parse(id)", "any value"),
        // Terraform composes the accent with the letter before it, if there is one.
        (r#""${text}\u0301""#, "a non-empty string"),
    ]);
}

#[test]
fn a_secret_stays_one() {
    for expression in [
        r#""a${sensitive(id)}""#,
        r#"length(sensitive("abc"))"#,
        r#"sensitive(true) ? "a" : "b""#,
        "nonsensitive(sensitive(1))",
    ] {
        assert_eq!(
            describe(&evaluated(expression)),
            "(sensitive)",
            "{expression}"
        );
    }
    assert_gives(&[(r#"["a", sensitive("b")]"#, r#"["a", (sensitive)]"#)]);
}

#[test]
fn an_applied_value_is_held_to_every_fact() {
    for (expression, fitting, wrong) in [
        ("id", r#""a""#, &[r#""""#, "1", "null"][..]),
        (r#""a${id}b${text}""#, r#""abb""#, &[r#""ab""#, r#""xaxb""#]),
        ("[id, id]", r#"["a", "a"]"#, &[r#"["a", "b"]"#, r#"["a"]"#]),
        (
            r#"toset([id, "a"])"#,
            r#"["a"]"#,
            &[r#"["b", "c"]"#, r#"["a", "b", "c"]"#],
        ),
        (
            "merge(any, { a = 1 })",
            r#"{"a": 1, "b": 2}"#,
            &[r#"{"b": 1}"#, r#"{"a": 2}"#],
        ),
        (
            "jsonencode([id, 1])",
            r#""[ \"x\", 1 ]""#,
            &[r#""[\"x\", 2]""#, r#""[""#],
        ),
        ("coin ? 1 : 2", "2", &["3"]),
        ("length(id)", "1", &["0"]),
    ] {
        let fits = |applied| satisfies(&evaluated(expression), &json::parse(applied, 8).unwrap());
        assert!(
            fits(fitting) && !wrong.iter().copied().any(fits),
            "{expression}"
        );
    }
}
