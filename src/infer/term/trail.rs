//! What a term rests on: the holes, secrets and provider facts that went into it. A report names them.

use std::rc::Rc;

use super::{Group, Kind, Term};
use crate::value::HoleId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    Secret,
    /// Terraform may not have known the value when it planned, though no hole decides it.
    Late,
    /// Terraform may not know it even at apply, as when `format` is given a null of no type. That stops the apply of
    /// a resource, but makes a whole output null.
    MayStayUnknown,
    /// A file that the source reads, by its place among those named.
    File(usize),
    From(HoleId),
    /// A row of the table of facts.
    Row(usize),
}

/// A sorted set of notes.
#[derive(Clone, Debug, Default)]
pub struct Trail(Option<Rc<[Note]>>);

impl Trail {
    pub fn notes(&self) -> &[Note] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn is_secret(&self) -> bool {
        self.notes().first() == Some(&Note::Secret)
    }

    pub fn is_late(&self) -> bool {
        self.notes()
            .iter()
            .any(|note| matches!(note, Note::Late | Note::From(_)))
    }

    /// The same trail, with none of its holes named as a cause.
    pub fn blaming_no_hole(&self) -> Trail {
        let unnamed = |note: &Note| match note {
            Note::From(_) => Note::Late,
            other => *other,
        };
        self.notes().iter().map(unnamed).collect()
    }

    /// The rows of the table of facts alone.
    pub fn only_rows(&self) -> Trail {
        let notes = self.notes().iter().copied();
        notes.filter(|note| matches!(note, Note::Row(_))).collect()
    }

    pub fn and(&self, other: &Trail) -> Trail {
        match (&self.0, &other.0) {
            (_, None) => self.clone(),
            (None, _) => other.clone(),
            (Some(mine), Some(theirs)) if Rc::ptr_eq(mine, theirs) => self.clone(),
            (Some(mine), Some(theirs))
                if theirs.iter().all(|it| mine.binary_search(it).is_ok()) =>
            {
                self.clone()
            }
            (Some(mine), Some(theirs)) => mine.iter().chain(theirs.iter()).copied().collect(),
        }
    }
}

impl From<Note> for Trail {
    fn from(note: Note) -> Self {
        Self(Some(Rc::new([note])))
    }
}

impl FromIterator<Note> for Trail {
    fn from_iter<I: IntoIterator<Item = Note>>(notes: I) -> Self {
        /// A report lists a few causes. Secrecy and assumptions are never dropped.
        const MOST_HOLES: usize = 16;
        let mut notes: Vec<_> = notes.into_iter().collect();
        notes.sort_unstable();
        notes.dedup();
        let mut holes = 0;
        notes.retain(|note| {
            holes += usize::from(matches!(note, Note::From(_)));
            holes <= MOST_HOLES || matches!(note, Note::Row(_))
        });
        Self((!notes.is_empty()).then(|| notes.into()))
    }
}

impl Term {
    /// What it rests on that the term is there, and is or is not empty. A hole inside it is no cause of that.
    pub fn trail_of_presence(&self) -> Trail {
        let inside = self.whole_trail().blaming_no_hole();
        self.alternatives()
            .iter()
            .fold(inside, |trail, one| trail.and(&one.trail))
    }

    /// The same term, with no note at any depth of the holes that it came from.
    pub fn without_causes(&self) -> Term {
        let kept = |trail: &Trail| {
            trail
                .notes()
                .iter()
                .copied()
                .filter(|note| !matches!(note, Note::From(_)))
                .collect()
        };
        let inner = |terms: &[Term]| terms.iter().map(Term::without_causes).collect();
        let rebuilt = match &self.kind {
            Kind::List(list) if list.summary.is_late => {
                Term::list(inner(&list.items), list.flavor, list.layout)
            }
            Kind::Map(map) if map.summary.is_late => {
                let entries = map
                    .entries
                    .iter()
                    .map(|(key, value)| (key.clone(), value.without_causes()));
                Term::map(entries.collect(), map.form, map.is_open)
            }
            // Two texts are equal if their pieces are, so a text may be rebuilt without losing its identity.
            Kind::Text(group) if group.summary.is_late => {
                Kind::Text(Group::new(inner(&group.terms))).into()
            }
            Kind::Json(document) => Term::json(document.without_causes()),
            kind => kind.clone().into(),
        };
        rebuilt.after(&kept(&self.trail))
    }
}
