//! Applying the table's rows to one resource: which of them speak, and what their formulas give.

use std::sync::Arc;

use foldhash::HashMap;

use super::place::Place;
use crate::infer::eval::{Evaluator, Scope};
use crate::infer::facts::NAMES_IN_SCOPE;
use crate::infer::term::{Note, Term, Trail};
use crate::provider::{Formula, Keeps, RowId, Rule};
use crate::value::Str;

/// The answers of the table that one plan has needed so far.
#[derive(Default)]
pub struct Answers {
    rows_by_type: HashMap<Str, Vec<RowId>>,
    rules: HashMap<(Str, Str), Rule>,
    /// By instance, and by the formula's address in memory.
    conditions: HashMap<(usize, usize), Option<(bool, Trail)>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn rule(&mut self, place: &Place) -> Rule {
        let Some(instance) = place.instance else {
            return Rule::default();
        };
        let table = &self.facts.table;
        let answers = &mut self.ledger.answers;
        let type_name = self.world.instances[instance].type_name.clone();
        *answers
            .rules
            .entry((type_name, place.path.clone()))
            .or_insert_with_key(|(type_name, path)| {
                let rows = answers.rows_by_type.entry(type_name.clone());
                let rows = rows.or_insert_with(|| table.rows_about(type_name));
                table.rule(rows, type_name, path)
            })
    }

    /// How much the provider keeps here, and what that rests on.
    pub(super) fn keeps(&mut self, place: &Place) -> (Keeps, Trail) {
        // An output is Terraform's own, and no provider rewrites it.
        let Some(instance) = place.instance else {
            return (Keeps::Everything, Trail::default());
        };
        self.rule(place)
            .keeps
            .and_then(|(keeps, row)| Some((keeps, self.applies(row, instance)?)))
            .unwrap_or((Keeps::Nothing, Trail::default()))
    }

    /// What a row of the table says that an attribute becomes.
    pub(super) fn computed(&mut self, place: &Place) -> Option<Term> {
        let (formula, assumed) = self.becomes(place)?;
        Some(self.formula_value(formula, place.instance?).after(&assumed))
    }

    pub(super) fn becomes(&mut self, place: &Place) -> Option<(&'a Formula, Trail)> {
        let instance = place.instance.filter(|_| place.is_attribute)?;
        let row = self.rule(place).becomes?;
        let formula = self.facts.table.row(row)?.becomes.as_deref()?;
        // Without the source no expression is read, so the form of an id is of no use. A rule does read tags.
        if !self.world.has_source && !formula.names().iter().any(|name| name == "all_tags") {
            return None;
        }
        Some((formula, self.applies(row, instance)?))
    }

    /// The default of the last row whose `when` is true. If a later row's may be true, there is none.
    pub(super) fn applicable_default(&mut self, instance: usize, place: &Place) -> Option<Term> {
        let table = &self.facts.table;
        let type_name = &self.world.instances[instance].type_name;
        let rows = self.ledger.answers.rows_by_type.get(type_name)?;
        let mut assumed = Trail::default();
        for row in table.defaults(rows, type_name, &place.path) {
            let (holds, because) = self.when(row, instance)?;
            assumed = assumed.and(&because);
            if holds {
                let formula = table.row(row)?.default.as_ref()?;
                let default = self.formula_value(formula, instance);
                return Some(default.after(&assumed).noting(Note::Row(row)));
            }
        }
        None
    }

    /// The rows that are assumed in using this one. `None` unless its `when` is surely true of the instance.
    fn applies(&mut self, row: RowId, instance: usize) -> Option<Trail> {
        let (holds, because) = self.when(row, instance)?;
        holds.then(|| because.and(&Note::Row(row).into()))
    }

    /// A row's `when`, if that is known, and the rows that the answer rests on.
    fn when(&mut self, row: RowId, instance: usize) -> Option<(bool, Trail)> {
        let Some(when) = &self.facts.table.row(row)?.when else {
            return Some((true, Trail::default()));
        };
        let key = (instance, Arc::as_ptr(when).addr());
        if let Some(answer) = self.ledger.answers.conditions.get(&key) {
            return answer.clone();
        }
        // A condition that hangs on itself is not known.
        self.ledger.answers.conditions.insert(key, None);
        let verdict = self.formula_value(when, instance);
        let answer = verdict.as_bool().map(|it| (it, verdict.trail.only_rows()));
        self.ledger.answers.conditions.insert(key, answer.clone());
        answer
    }

    pub(super) fn formula_value(&mut self, formula: &Formula, instance: usize) -> Term {
        let is_given = |name: &&Str| NAMES_IN_SCOPE.contains(&name.as_str());
        let names = formula.names().iter().filter(is_given);
        let bindings = names.map(|name| (name.clone(), self.binding(name, formula, instance)));
        let mut scope = Scope {
            bindings: bindings.collect(),
            is_fact: true,
            ..Scope::default()
        };
        self.value(&formula.expr, &mut scope)
    }
}
