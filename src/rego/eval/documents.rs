//! The value of each node of `data`: its rules, its children, the base data, and what `with` has
//! replaced.

use foldhash::HashMap;

use super::doubts::Conditional;
use super::rules::Want;
use super::{Evaluator, Result};
use crate::rego::program::{Node, NodeId, NodeKind};
use crate::rego::{Error, ErrorKind};
use crate::value::{Collector, Condition, Found, Presence, Types, Value};

/// A larger member is not looked for among the earlier ones, since that walks it.
const MAX_MATCHED_WEIGHT: usize = 4096;

impl Evaluator<'_> {
    pub(super) fn document(&mut self, id: NodeId) -> Result<Option<Found>> {
        Ok(self.conditional_document(id)?.map(Conditional::into_found))
    }

    pub(super) fn conditional_document(&mut self, id: NodeId) -> Result<Option<Conditional>> {
        let node = &self.program.tree[id];
        if let Some(found) = self
            .world
            .documents
            .get(&id)
            .filter(|_| !self.observer_wants_fresh(node.all_definitions()))
        {
            return Ok(found.clone());
        }
        let found = self.unless_too_doubtful(id, |this| this.fresh_document(id))?;
        self.world.documents.insert(id, found.clone());
        Ok(found)
    }

    fn fresh_document(&mut self, id: NodeId) -> Result<Option<Conditional>> {
        let node = &self.program.tree[id];
        Ok(if self.world.replaces(&node.path) {
            self.world.data_at(&node.path).map(Conditional::from)
        } else if node.kind == NodeKind::Branching {
            self.package(node)?.map(Conditional::from)
        } else {
            self.refuse_overlap(node)?;
            let own = match node.kind {
                NodeKind::Complete => self.single_value(id, &[])?,
                NodeKind::Set => Some(Found::sure(self.set(node)?).into()),
                NodeKind::Object => Some(Found::sure(self.object(id)?).into()),
                NodeKind::Function(_) | NodeKind::Branching => None,
            };
            self.world.patch_below(&node.path, own)
        })
    }

    fn package(&mut self, node: &Node) -> Result<Option<Found>> {
        let base = self.world.data_at(&node.path);
        if base
            .as_ref()
            .is_some_and(|base| !base.value.types().overlaps(Types::OBJECT))
        {
            return Ok(base);
        }
        let mut entries = Collector::default();
        for member in base
            .iter()
            .flat_map(|base| base.value.members().iter().collect::<Vec<_>>())
        {
            entries.insert(member.key, member.value, member.presence);
        }
        for (key, child) in &node.children {
            if let Some(found) = self.document(*child)? {
                entries.insert(key.clone(), found.value, Presence::unless(found.doubt));
            }
        }
        Ok(Some(Found::sure(entries.into_overwritten_object())))
    }

    fn set(&mut self, node: &Node) -> Result<Value> {
        let mut members = Collector::default();
        // A member that several solutions give is sure once they cover every case between them.
        let mut reached: HashMap<Value, Condition> = HashMap::default();
        for id in &node.definitions {
            self.each_solution(
                self.program.definition(*id),
                &[],
                Condition::YES,
                false,
                &mut |solved| {
                    let member = solved.value();
                    let mut presence = solved.presence();
                    if solved.condition.has_tests()
                        && member.is_identified()
                        && member.weight() < MAX_MATCHED_WEIGHT
                    {
                        let any = reached.entry(member.clone()).or_insert(Condition::NO);
                        *any = std::mem::replace(any, Condition::NO).or(solved.condition.clone());
                        if any.is_yes() {
                            presence = Presence::Sure;
                        }
                    }
                    members.push(member.clone(), presence);
                    Ok(Want::More)
                },
            )?;
        }
        self.budget.admit(members.into_set())
    }

    pub(super) fn refuse_overlap(&self, node: &Node) -> Result<()> {
        let Some(id) = node
            .all_definitions()
            .next()
            .filter(|_| self.world.has_loaded_data_at(&node.path))
        else {
            return Ok(());
        };
        let message = format!(
            "the rule {} conflicts with data at the same path",
            node.name()
        );
        let error = Error::new(
            ErrorKind::Compile,
            self.program.definition(id).head_span,
            message,
        );
        Err(error.with_help("Rename the rule, or the key in the data file."))
    }
}
