//! Lets a caller give a definition up, where it has a better input to try it on.

use super::{Evaluator, Result};
use crate::rego::program::NodeId;
use crate::rego::{DefinitionId, Error, ErrorKind};
use crate::value::Causes;

/// How much doubt an evaluation puts up with.
#[derive(Clone, Copy)]
pub struct Patience {
    /// Whether the first solution that only possibly holds ends it.
    pub stops_in_doubt: bool,
    /// How many steps may hold only possibly. A join on unknown keys has one for each pair.
    pub doubts: usize,
}

pub(super) struct Allowance {
    pub stops_in_doubt: bool,
    pub last_doubt: usize,
    /// How many doubts were allowed in all.
    whole: usize,
    given_up_on: Option<Causes>,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            stops_in_doubt: false,
            last_doubt: usize::MAX,
            whole: usize::MAX,
            given_up_on: None,
        }
    }
}

impl Evaluator<'_> {
    /// Does `work`, which evaluates the definition `id`, until patience runs out. Then it gives the causes of the result in
    /// doubt, of which there are none if too many steps were. A definition that prints, or that asks what is unknown,
    /// always comes to its end.
    pub fn patiently(
        &mut self,
        id: DefinitionId,
        patience: Option<Patience>,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Option<Causes>> {
        if let Some(patience) = patience.filter(|_| !self.program.definition(id).is_observant) {
            self.allowance.stops_in_doubt = patience.stops_in_doubt;
            self.allowance.whole = patience.doubts;
            self.allowance.last_doubt = self.doubts.pushed.saturating_add(patience.doubts);
        }
        let mark = self.doubts.mark();
        let outcome = work(self);
        if let Some(causes) = std::mem::take(&mut self.allowance).given_up_on {
            self.doubts.rewind(mark);
            return Ok(Some(causes));
        }
        outcome.map(|()| None)
    }

    /// Does `work`, which evaluates a document. Each rule that needs one would otherwise use up its patience on it anew.
    pub(super) fn unless_too_doubtful<T>(
        &mut self,
        id: NodeId,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let is_limited = self.allowance.last_doubt != usize::MAX;
        if is_limited && self.world.too_doubtful.contains(&id) {
            return Err(self.give_up(Causes::default()));
        }
        let before = self.doubts.pushed;
        let outcome = work(self);
        if outcome.is_err() && self.doubts.pushed - before > self.allowance.whole / 2 {
            self.world.too_doubtful.insert(id);
        }
        outcome
    }

    /// The error that leads back to [`Evaluator::patiently`]. Nothing that was cut short by it is remembered.
    #[cold]
    pub(super) fn give_up(&mut self, causes: Causes) -> Error {
        self.allowance.given_up_on = Some(causes);
        Error::new(ErrorKind::Limit, self.budget.at, "too much is in doubt")
    }
}
