//! Writes `explain`'s answer, for people and as JSON.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::style::{BOLD, DIM, FAIL, HINT, INDETERMINATE, PASS};
use super::text::{plural, terminal};
use super::trace::{self, Detail};
use super::wording;
use super::writers::lines;
use crate::value::Value;
use crate::verdict::Verdict;
use crate::verdict::explain::{Explained, Explanation, Link, Remark, Trial};

/// With more rules than this for other types of resource, they are only counted.
const MAX_OTHER_TYPES: usize = 5;

pub fn human(explanation: &Explanation, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    lines::guarded(out, |out| all_rules(explanation, verbose, out))
}

fn all_rules(explanation: &Explanation, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} in {}",
        terminal(&explanation.address),
        terminal(&explanation.plan)
    )?;
    let is_for_other_type = |rule: &&Explained| rule.remark == Some(Remark::OtherType);
    let other_types = explanation.rules.iter().filter(is_for_other_type).count();
    let hidden = if verbose || other_types <= MAX_OTHER_TYPES {
        0
    } else {
        other_types
    };
    for rule in explanation
        .rules
        .iter()
        .filter(|rule| hidden == 0 || !is_for_other_type(rule))
    {
        writeln!(out)?;
        one_rule(rule, verbose, out)?;
    }
    let count = |verdict| {
        explanation
            .rules
            .iter()
            .filter(|rule| rule.verdict == verdict)
            .count()
    };
    let [fail, indeterminate, pass] =
        [Verdict::Fail, Verdict::Indeterminate, Verdict::Pass].map(count);
    match explanation.rules.len() {
        0 => write!(out, "\nNo rule looked at it")?,
        all => write!(
            out,
            "\n{} looked at it: {fail} fail, {indeterminate} indeterminate, {pass} pass",
            plural(all, "rule")
        )?,
    }
    if hidden > 0 {
        write!(
            out,
            " ({hidden} are for other types of resource; -v shows them)"
        )?;
    }
    if explanation.other_rules > 0 && !explanation.rules.is_empty() {
        write!(out, "; {} did not", explanation.other_rules)?;
    }
    writeln!(out, ".")
}

fn one_rule(explained: &Explained, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let Explained { rule, verdict, .. } = explained;
    let style = match verdict {
        Verdict::Fail => FAIL,
        Verdict::Indeterminate => INDETERMINATE,
        Verdict::Pass => PASS,
    };
    let name = terminal(rule.metadata.id.as_deref().unwrap_or(&rule.path));
    let file = terminal(&rule.file);
    writeln!(
        out,
        "{style}{verdict}{style:#}  {BOLD}{name}{BOLD:#}  {DIM}{file}:{}{DIM:#}",
        rule.line
    )?;
    for finding in &explained.findings {
        let label = wording::label(finding);
        let label = if label.starts_with(&verdict.to_string()) {
            String::new()
        } else {
            format!(" ({label})")
        };
        let quotation = wording::Statement::of(finding, &finding.message).quotation;
        let message = quotation.as_ref().unwrap_or(&finding.message);
        writeln!(out, "  {}{label}", terminal(message))?;
        if let Some(pairs) = wording::possible_pairs(finding) {
            writeln!(out, "    {DIM}{pairs}{DIM:#}")?;
        }
    }
    if *verdict == Verdict::Pass {
        let title = rule
            .metadata
            .title
            .as_deref()
            .map(|title| format!(" ({})", terminal(title)))
            .unwrap_or_default();
        let helper = explained
            .helper
            .as_deref()
            .map(|helper| format!(" in `{}`", terminal(helper)))
            .unwrap_or_default();
        match explained.remark {
            None => writeln!(
                out,
                "  did not fire{title}; it stopped{helper} at the false expression:"
            )?,
            Some(Remark::OtherType) => writeln!(
                out,
                "  is for another type of resource; it stopped{helper} at:"
            )?,
            Some(Remark::Excepted) => {
                writeln!(out, "  does not count, since an `exception` names it")?
            }
            Some(Remark::AboutAnother) => writeln!(
                out,
                "  reads this resource, but its result is about another"
            )?,
        }
    }
    let detail = match explained.remark {
        _ if verbose => Detail::Everything,
        Some(Remark::OtherType) => Detail::Decisive,
        _ => Detail::Body,
    };
    trace::write(&explained.expressions, detail, 4, out)?;
    for chain in &explained.chains {
        link(chain, 2, out)?;
    }
    for trial in &explained.trials {
        let verdicts = [(Verdict::Fail, "fails"), (Verdict::Pass, "passes")];
        let phrases = verdicts.into_iter().filter_map(|(verdict, verb)| {
            let values: Vec<String> = giving(trial, verdict).map(Value::shown_as_rego).collect();
            (!values.is_empty()).then(|| format!("{verb} with {}", values.join(", ")))
        });
        let name = trial.unknown.attribute();
        let phrases = phrases.collect::<Vec<_>>().join("; ");
        writeln!(
            out,
            "  {HINT}tried{HINT:#} {}: {}",
            terminal(&name),
            terminal(&phrases)
        )?;
    }
    for finding in &explained.findings {
        wording::excuse(finding)
            .iter()
            .try_for_each(|excuse| writeln!(out, "  {}", terminal(excuse)))?;
    }
    inferred(explained).try_for_each(|assumption| {
        writeln!(out, "  {HINT}inferred{HINT:#} {}", terminal(assumption))
    })
}

fn inferred(explained: &Explained) -> impl Iterator<Item = &String> {
    explained
        .findings
        .iter()
        .flat_map(|finding| &finding.inferred)
        .chain(&explained.inferred)
}

fn link(Link { unknown, from }: &Link, indent: usize, out: &mut dyn Write) -> io::Result<()> {
    let lead = if indent == 2 {
        format!("{HINT}why{HINT:#} ")
    } else {
        String::new()
    };
    writeln!(
        out,
        "{:indent$}{lead}{} {}",
        "",
        terminal(&unknown.attribute()),
        terminal(&wording::cause(unknown))
    )?;
    from.iter()
        .try_for_each(|earlier| link(earlier, indent.max(6) + 2, out))
}

fn giving(trial: &Trial, verdict: Verdict) -> impl Iterator<Item = &Value> {
    trial
        .results
        .iter()
        .filter(move |(_, own)| *own == verdict)
        .map(|(value, _)| value)
}

pub fn json(explanation: &Explanation, out: &mut dyn Write) -> io::Result<()> {
    let rules = explanation.rules.iter().map(|explained| {
        let rule = &explained.rule;
        let trials = explained.trials.iter().map(|trial| {
            let [fail, pass, open] = [Verdict::Fail, Verdict::Pass, Verdict::Indeterminate].map(|it| Vec::from_iter(giving(trial, it)));
            json!({"address": trial.unknown.address, "path": trial.unknown.path, "fail": fail, "pass": pass, "indeterminate": open})
        });
        json!({
            "rule": {"package": rule.package, "name": rule.name, "file": rule.file, "line": rule.line, "id": rule.metadata.id},
            "verdict": explained.verdict,
            "remark": explained.remark,
            "messages": Vec::from_iter(explained.findings.iter().map(|finding| &finding.message)),
            "helper": explained.helper,
            "expressions": explained.expressions,
            "unknowns": Vec::from_iter(explained.chains.iter().map(link_as_json)),
            "tried": Vec::from_iter(trials),
            "inferred": Vec::from_iter(inferred(explained)),
        })
    });
    let verdict = explanation
        .rules
        .iter()
        .map(|rule| rule.verdict)
        .max()
        .unwrap_or(Verdict::Pass);
    let plan = &explanation.plan;
    let address = &explanation.address;
    let rules = Vec::from_iter(rules);
    super::json::write(
        &json!({"format_version": 1, "plan": plan, "address": address, "verdict": verdict, "rules": rules}),
        out,
    )
}

fn link_as_json(Link { unknown, from }: &Link) -> Json {
    let mut link = json!(unknown);
    link["chain"] = from.iter().map(link_as_json).collect();
    link
}
