//! Keeps a rule's results linear where its body joins two lists on keys that may all equal each other.
//!
//! Each member of the outer list is tried with every partner that can match it surely, and with every partner that is in
//! no solution yet. Of the others a few are tried as usual, and the rest at once, as one value that describes any of them.
//! That solution covers theirs, and says how many it stands for. So no sure solution is lost, and whatever is in a
//! possible pair is in one that is listed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::index::{Candidates, Rows};
use super::steps::{Flow, Next, Search};
use super::{Evaluator, Result};
use crate::rego::ir::Iteration;
use crate::value::{Causes, Members, Presence, Types, Unknown, Value};

/// How many possible partners of one member are always listed.
const KEPT: usize = 2;

/// When pairs are counted, and no longer listed.
#[derive(Clone, Copy)]
pub struct Counting {
    /// A definition's first so many possible solutions are all listed.
    pub after: usize,
    /// So are partners that are fewer than this.
    pub smallest_crowd: usize,
}

impl Default for Counting {
    fn default() -> Self {
        Self {
            after: 1000,
            smallest_crowd: 8,
        }
    }
}

/// What one body has found of its pairs so far.
pub struct Pairs {
    counting: Counting,
    solutions: Cell<usize>,
    possible: Cell<usize>,
    /// How many pairs the current solution stands for at most, or 0 if it has no stand-in.
    stands_for: Cell<usize>,
    /// By the addresses in memory of an iteration and of its rows.
    crowds: RefCell<HashMap<(usize, usize), Crowd>>,
}

/// Partners that an index cannot tell apart.
struct Crowd {
    /// Kept alive, so that no other rows come to have their address.
    rows: Rc<Rows>,
    listed: Vec<u32>,
    unlisted: Vec<u32>,
    stand_in: Option<Value>,
}

/// One pass of an iteration over its collection.
pub(super) struct Pass<'a, 'p> {
    pub iteration: &'a Iteration,
    pub members: &'p Members<'p>,
    pub search: &'p Search,
}

impl Pairs {
    pub fn new(counting: Counting) -> Self {
        Self {
            counting,
            solutions: Cell::new(0),
            possible: Cell::new(0),
            stands_for: Cell::new(0),
            crowds: RefCell::default(),
        }
    }

    /// Notes a solution, and tells how many pairs it stands for.
    pub fn note_solution(&self, is_sure: bool) -> usize {
        self.solutions.update(|count| count + 1);
        self.possible.update(|count| count + usize::from(!is_sure));
        self.stands_for.get()
    }

    pub fn are_counted_now(&self) -> bool {
        self.possible.get() >= self.counting.after
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn join(
        &mut self,
        pass: &Pass<'a, '_>,
        (mut candidates, pairs): (Candidates, &Pairs),
        frame: &mut [Value],
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        let crowds = candidates.take_crowds(pairs.counting.smallest_crowd);
        let mut tried = HashSet::default();
        while let Some(at) = candidates.next(false) {
            tried.extend((!crowds.is_empty()).then_some(at as u32));
            if self.try_member(pass, at, frame, next)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        for rows in crowds {
            let iteration = std::ptr::from_ref(pass.iteration).addr();
            let key = (iteration, Rc::as_ptr(&rows).addr());
            let known = pairs.crowds.borrow_mut().remove(&key);
            let mut crowd = known.unwrap_or_else(|| Crowd {
                listed: Vec::new(),
                unlisted: rows.positions().to_vec(),
                stand_in: None,
                rows,
            });
            if self.try_crowd(pass, (&mut crowd, &tried, pairs), frame, next)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
            pairs.crowds.borrow_mut().insert(key, crowd);
        }
        Ok(Flow::Continue)
    }

    fn try_crowd(
        &mut self,
        pass: &Pass<'a, '_>,
        (crowd, tried, pairs): (&mut Crowd, &HashSet<u32>, &Pairs),
        frame: &mut [Value],
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        let listed_before = crowd.listed.len();
        let mut shown = 0;
        // `None` says that the search is to stop.
        let mut is_in_a_solution = |at: u32| -> Result<Option<bool>> {
            let before = pairs.solutions.get();
            let stops = !tried.contains(&at)
                && self.try_member(pass, at as usize, frame, next)? == Flow::Stop;
            Ok((!stops).then(|| pairs.solutions.get() > before))
        };
        for at in std::mem::take(&mut crowd.unlisted) {
            match is_in_a_solution(at)? {
                None => return Ok(Flow::Stop),
                Some(true) => crowd.listed.push(at),
                Some(false) => crowd.unlisted.push(at),
            }
        }
        shown += crowd.listed.len() - listed_before;
        let mut rest = &crowd.listed[..listed_before];
        while let Some((at, after)) = rest.split_first()
            && (shown < KEPT || rest.len() < pairs.counting.smallest_crowd)
        {
            match is_in_a_solution(*at)? {
                None => return Ok(Flow::Stop),
                Some(is_in_one) => shown += usize::from(is_in_one),
            }
            rest = after;
        }
        if rest.is_empty() {
            return Ok(Flow::Continue);
        }
        let stand_in = crowd.stand_in.get_or_insert_with(|| {
            let positions = crowd.rows.positions().iter();
            let values = positions.map(|at| pass.members.value(*at as usize));
            Value::stand_in_for(&values.collect::<Vec<_>>())
        });
        let outer = pairs.stands_for.get();
        (pairs.stands_for).set(outer.max(1).saturating_mul(rest.len()));
        let flow = self.attempt(|evaluator| {
            let any_number = Presence::Many(Causes::default());
            evaluator.doubts.assume_present(&any_number);
            let key = Value::from(Unknown::new(Types::ANY, Causes::default()));
            if evaluator.matches(&pass.iteration.key, key, frame)?
                && evaluator.matches(&pass.iteration.value, stand_in.instance(), frame)?
            {
                next(evaluator, frame)
            } else {
                Ok(Flow::Continue)
            }
        });
        pairs.stands_for.set(outer);
        flow
    }
}
