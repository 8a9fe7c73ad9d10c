//! Hash indexes, which let an iteration skip the members that its probes rule out.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::keys::{Keys, SharedKeys};
use super::{Evaluator, Result};
use crate::rego::ir::{Expr, ExprKind, Iteration, Operation, Probe};
use crate::value::{Collector, Members, Owners, Truth, Types, Value};

/// A smaller collection is scanned. Tests index everything, so that small inputs exercise the
/// indexes.
const MIN_MEMBERS: usize = if cfg!(debug_assertions) { 2 } else { 16 };
const MIN_SEARCHED: usize = 64;
/// Collections that a loop builds and drops must not pile up.
const MAX_COLLECTIONS: usize = 4096;
const MAX_SETS: usize = 256;

/// By the allocation of the collection, which each entry keeps alive.
pub struct Indexes<'a> {
    rows: HashMap<usize, (Value, Rc<Rows>)>,
    sets: HashMap<usize, (Value, Value)>,
    shared: Option<&'a SharedKeys>,
}

impl<'a> Indexes<'a> {
    pub fn sharing(shared: Option<&'a SharedKeys>) -> Self {
        Self {
            rows: HashMap::default(),
            sets: HashMap::default(),
            shared,
        }
    }
}

/// Positions of members, in order, and the indexes that divide them further.
#[derive(Default)]
pub struct Rows {
    positions: Vec<u32>,
    /// `None` for a column that was asked for once: an index pays only from its second use.
    columns: RefCell<HashMap<usize, Option<Rc<Column>>>>,
}

#[derive(Default)]
struct Column {
    /// Members whose key is known.
    known: HashMap<Value, Rc<Rows>>,
    /// Members whose key has holes. They may match any probe.
    uncertain: Rc<Rows>,
    /// The members of `uncertain` whose key has an identity, by that key. They surely match a probe
    /// for the identical value.
    identified: HashMap<Value, Rc<Rows>>,
    /// The members of `uncertain` whose key is one of a few values. Such a member matches surely if
    /// the probes want every one of those values.
    alternatives: Rc<Rows>,
    /// Every member that has a key, by the new resource whose token the key holds.
    owners: Option<Owners<Rc<Rows>>>,
}

impl Rows {
    pub fn positions(&self) -> &[u32] {
        &self.positions
    }

    fn of(positions: Vec<u32>) -> Rc<Rows> {
        Rc::new(Rows {
            positions,
            ..Rows::default()
        })
    }
}

fn is_in_input(collection: &Expr) -> bool {
    let ExprKind::Apply(Operation::Path, operands) = &collection.kind else {
        return false;
    };
    matches!(operands.first(), Some(root) if matches!(root.kind, ExprKind::Input))
}

fn is_one_of_few(unknown: &Value) -> bool {
    unknown.alternatives().len() > 1 || unknown.types().within(Types::NULL | Types::BOOL)
}

/// The members that an iteration has yet to visit, in order.
pub enum Candidates {
    All(std::ops::Range<usize>),
    Picked {
        /// Lists of the members that may match, each with the number of its members already
        /// visited.
        possible: Vec<(Rc<Rows>, usize)>,
        /// Such lists of the members that can match surely.
        sure: Vec<(Rc<Rows>, usize)>,
        first_unvisited: u32,
    },
}

impl Candidates {
    /// Takes out the long lists of which few members can match surely. Those few are left to be visited.
    pub fn take_crowds(&mut self, smallest: usize) -> Vec<Rc<Rows>> {
        let Candidates::Picked { possible, sure, .. } = self else {
            return Vec::new();
        };
        let may_be_sure: usize = sure.iter().map(|(rows, _)| rows.positions.len()).sum();
        let is_crowd = |rows: &Rows| rows.positions.len() >= smallest.max(2 * may_be_sure);
        let crowds = possible.extract_if(.., |(rows, _)| is_crowd(rows));
        let crowds: Vec<_> = crowds.map(|(rows, _)| rows).collect();
        if !crowds.is_empty() {
            possible.append(sure);
        }
        crowds
    }

    #[inline]
    pub fn next(&mut self, wants_only_sure: bool) -> Option<usize> {
        match self {
            Candidates::All(range) => range.next(),
            Candidates::Picked {
                possible,
                sure,
                first_unvisited,
            } => {
                let heads = if wants_only_sure { sure } else { possible }
                    .iter_mut()
                    .filter_map(|(rows, done)| {
                        *done += rows.positions[*done..]
                            .iter()
                            .take_while(|at| **at < *first_unvisited)
                            .count();
                        rows.positions.get(*done).copied()
                    });
                let at = heads.min()?;
                *first_unvisited = at + 1;
                Some(at as usize)
            }
        }
    }
}

impl<'a> Evaluator<'a> {
    /// Whether members may be skipped. An observer would miss their steps, and strict mode their
    /// errors.
    pub(super) fn may_skip_members(&self) -> bool {
        self.is_optimized
            && !self.is_strict
            && !self.observer_wants_every_member()
            && !self.world.has_mocks()
    }

    /// Whether one member may meet the probes. This is an index's test, for where there is no
    /// index.
    pub(super) fn may_meet(
        &mut self,
        probes: &'a [Vec<Probe>],
        member: &Value,
        frame: &[Value],
    ) -> Result<bool> {
        let mark = self.doubts.mark();
        let mut may_meet = true;
        for choices in probes {
            may_meet = false;
            for probe in choices {
                if let Some(own) = self.evaluate(&probe.of_member, std::slice::from_ref(member))?
                    && let Some(wanted) = self.evaluate(&probe.wanted, frame)?
                {
                    may_meet |= !own.equals(&wanted).is_no();
                }
            }
            if !may_meet {
                break;
            }
        }
        self.doubts.rewind(mark);
        Ok(may_meet)
    }

    /// Whether it is unknown if a member has the key that a join, and no mere filter, asks of it.
    pub(super) fn only_may_join(
        &mut self,
        probes: &'a [Vec<Probe>],
        member: &Value,
        frame: &[Value],
    ) -> Result<bool> {
        let mark = self.doubts.mark();
        let mut is_unknown = false;
        let joins = probes.iter().flatten();
        for probe in joins.filter(|probe| probe.wanted.constant().is_none()) {
            if let Some(own) = self.evaluate(&probe.of_member, std::slice::from_ref(member))?
                && let Some(wanted) = self.evaluate(&probe.wanted, frame)?
            {
                is_unknown |= matches!(own.equals(&wanted), Truth::Maybe(_));
            }
        }
        self.doubts.rewind(mark);
        Ok(is_unknown)
    }

    #[inline]
    pub(super) fn candidates(
        &mut self,
        collection: &Value,
        members: &Members<'_>,
        iteration: &'a Iteration,
        frame: &[Value],
    ) -> Result<Candidates> {
        let probes = &iteration.probes;
        match collection.allocation() {
            Some(allocation)
                if !probes.is_empty()
                    && self.may_skip_members()
                    && members.len() >= MIN_MEMBERS =>
            {
                if self.indexes.rows.len() >= MAX_COLLECTIONS {
                    self.indexes.rows.clear();
                }
                let all = || {
                    (
                        collection.clone(),
                        Rows::of((0..members.len() as u32).collect()),
                    )
                };
                let rows = self
                    .indexes
                    .rows
                    .entry(allocation)
                    .or_insert_with(all)
                    .1
                    .clone();
                if is_in_input(&iteration.collection) {
                    self.index_by_shared_keys(&rows, collection, probes)?;
                }
                self.probe(rows, members, probes, frame)
            }
            _ => Ok(Candidates::All(0..members.len())),
        }
    }

    /// Such an index pays from its first use, since other evaluators have the same use for it.
    fn index_by_shared_keys(
        &mut self,
        all: &Rows,
        collection: &Value,
        probes: &[Vec<Probe>],
    ) -> Result<()> {
        for probe in probes.first().into_iter().flatten() {
            let is_new = !all.columns.borrow().contains_key(&probe.column);
            let shared = self.indexes.shared.filter(|_| is_new);
            if let Some(keys) = shared.and_then(|it| it.of(collection, probe)) {
                let column = Some(Rc::new(self.column_of(&keys)?));
                all.columns.borrow_mut().insert(probe.column, column);
            }
        }
        Ok(())
    }

    fn probe(
        &mut self,
        all: Rc<Rows>,
        members: &Members<'_>,
        probes: &'a [Vec<Probe>],
        frame: &[Value],
    ) -> Result<Candidates> {
        let mut possible = vec![all.clone()];
        let mut sure = vec![all];
        for choices in probes {
            let mark = self.doubts.mark();
            let mut wanted = Vec::with_capacity(choices.len());
            for probe in choices {
                wanted.extend(
                    self.owned(&probe.wanted, frame)?
                        .map(|value| (probe, value)),
                );
            }
            self.doubts.rewind(mark);
            possible = self.narrow(possible, members, &wanted, false)?;
            sure = self.narrow(sure, members, &wanted, true)?;
        }
        let unread = |lists: Vec<Rc<Rows>>| lists.into_iter().map(|rows| (rows, 0)).collect();
        Ok(Candidates::Picked {
            possible: unread(possible),
            sure: unread(sure),
            first_unvisited: 0,
        })
    }

    /// The rows that may have one of the wanted values, or with `is_for_sure` those that can have
    /// one surely.
    fn narrow(
        &mut self,
        lists: Vec<Rc<Rows>>,
        members: &Members<'_>,
        wanted: &[(&'a Probe, Value)],
        is_for_sure: bool,
    ) -> Result<Vec<Rc<Rows>>> {
        let mut narrowed: Vec<Rc<Rows>> = Vec::new();
        let mut keep = |rows: &Rc<Rows>| {
            if !rows.positions.is_empty() && !narrowed.iter().any(|kept| Rc::ptr_eq(kept, rows)) {
                narrowed.push(rows.clone());
            }
        };
        for rows in &lists {
            for (probe, value) in wanted {
                let is_by_owner = !is_for_sure && value.has_owner();
                let is_useful =
                    !value.has_holes() || is_by_owner || is_for_sure && !is_one_of_few(value);
                let Some(column) = is_useful
                    .then(|| self.column(rows, members, probe, is_for_sure))
                    .transpose()?
                    .flatten()
                else {
                    keep(rows);
                    continue;
                };
                if is_by_owner {
                    match column.owners.as_ref().and_then(|it| it.near(value)) {
                        Some(near) => near.for_each(&mut keep),
                        None => keep(rows),
                    }
                    continue;
                }
                let keyed = if value.has_holes() {
                    &column.identified
                } else {
                    &column.known
                };
                keyed.get(value).into_iter().for_each(&mut keep);
                keep(if is_for_sure {
                    &column.alternatives
                } else {
                    &column.uncertain
                });
            }
        }
        Ok(narrowed)
    }

    /// A long array as a set, so that testing many values against it is not quadratic.
    pub(super) fn searchable(&mut self, collection: &Value) -> Option<Value> {
        let is_long_array =
            collection.types() == Types::ARRAY && collection.shallow_len() >= MIN_SEARCHED;
        let allocation = collection.allocation().filter(|_| is_long_array)?;
        if self.indexes.sets.len() >= MAX_SETS {
            self.indexes.sets.clear();
        }
        let as_set = || {
            let mut set = Collector::default();
            collection
                .members()
                .values()
                .for_each(|(value, presence)| set.push(value.clone(), presence.clone()));
            (collection.clone(), set.into_set())
        };
        Some(
            self.indexes
                .sets
                .entry(allocation)
                .or_insert_with(as_set)
                .1
                .clone(),
        )
    }

    /// The index of these rows by a probe's column, if it is worth having by now.
    fn column(
        &mut self,
        rows: &Rows,
        members: &Members<'_>,
        probe: &'a Probe,
        is_repeat: bool,
    ) -> Result<Option<Rc<Column>>> {
        if rows.positions.len() < MIN_MEMBERS {
            return Ok(None);
        }
        let listed = rows.columns.borrow().get(&probe.column).cloned();
        match listed {
            Some(Some(column)) => return Ok(Some(column)),
            // A probe asks for its column twice: for its possible matches and for its sure ones.
            // Only the second request counts as a use, so that one probe alone builds no index.
            None if is_repeat => {
                rows.columns.borrow_mut().insert(probe.column, None);
            }
            None => {}
            Some(None) => {
                let column = Rc::new(self.build_column(rows, members, probe)?);
                rows.columns
                    .borrow_mut()
                    .insert(probe.column, Some(column.clone()));
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    fn build_column(
        &mut self,
        rows: &Rows,
        members: &Members<'_>,
        probe: &'a Probe,
    ) -> Result<Column> {
        let mut keys = Vec::with_capacity(rows.positions.len());
        for &at in &rows.positions {
            self.budget.spend(1)?;
            let mark = self.doubts.mark();
            let key = self.owned(
                &probe.of_member,
                std::slice::from_ref(members.value(at as usize)),
            )?;
            self.doubts.rewind(mark);
            keys.extend(key.map(|key| (at, key)));
        }
        self.column_of(&keys)
    }

    fn column_of(&mut self, keys: &Keys) -> Result<Column> {
        let mut known: HashMap<&Value, Vec<u32>> = HashMap::default();
        let mut identified: HashMap<&Value, Vec<u32>> = HashMap::default();
        let mut uncertain = Vec::new();
        let mut alternatives = Vec::new();
        let each = || keys.iter().map(|(at, key)| (*at, key));
        for (at, key) in each() {
            if !key.has_holes() {
                known.entry(key).or_default().push(at);
                continue;
            }
            uncertain.push(at);
            alternatives.extend(is_one_of_few(key).then_some(at));
            if key.is_identified() {
                identified.entry(key).or_default().push(at);
            }
        }
        // Only a key with holes has a token.
        let owners = (!uncertain.is_empty()).then(|| Owners::of(each(), Rows::of));
        self.budget.spend(keys.len())?;
        self.budget.charge(
            keys.len() * size_of::<u32>() + (known.len() + identified.len()) * size_of::<Rows>(),
        )?;
        let shared = |lists: HashMap<&Value, Vec<u32>>| {
            lists
                .into_iter()
                .map(|(key, list)| (key.clone(), Rows::of(list)))
                .collect()
        };
        Ok(Column {
            known: shared(known),
            uncertain: Rows::of(uncertain),
            identified: shared(identified),
            alternatives: Rows::of(alternatives),
            owners: owners.flatten(),
        })
    }
}
