//! Gives the findings that will be shown their evidence, their trail, and the location at its end.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::Engine;
use super::load::LoadedPlan;
use crate::files;
use crate::infer::{Role, Source, TrailStep, Trails, place_to_change};
use crate::threads::{cores, in_parallel};
use crate::verdict::{self, Finding, Location};

/// Findings are dealt out in runs of this many, so that each core has its share of each rule's. Fewer are not worth a
/// core, which has to evaluate again what their rules share.
const RUN: usize = 32;

impl Engine {
    pub(super) fn substantiate<'f>(
        &self,
        loaded: &LoadedPlan,
        findings: impl IntoIterator<Item = &'f mut Finding>,
    ) {
        let findings: Vec<_> = findings.into_iter().collect();
        let Some(policy) = self.policy().ok().filter(|_| !findings.is_empty()) else {
            return;
        };
        let beside = || loaded.beside.get().and_then(Option::as_ref);
        let source: Option<&Source> = loaded.source().or_else(beside);
        let count = cores().min(findings.len().div_ceil(RUN));
        let mut batches = Vec::from_iter((0..count).map(|_| Vec::new()));
        for (at, finding) in findings.into_iter().enumerate() {
            batches[at / RUN % count].push(finding);
        }
        in_parallel(batches, |batch| {
            let trails = source.map(|source| Trails::new(source, &loaded.plan, &self.reader));
            let mut places = HashMap::default();
            let limits = self.options.limits;
            verdict::add_evidence(policy, &loaded.plan, limits, batch, |finding, focus| {
                let Some((trails, focus)) = trails.as_ref().zip(focus) else {
                    return;
                };
                let trail = trails.of(&focus.address, &focus.path, focus.value.as_ref());
                finding.trail = self.in_real_files(loaded, trail, &mut places);
                if let Some(step) = place_to_change(&finding.trail) {
                    let (file, line) = (step.file.clone(), step.line);
                    finding.location = Some(Location { file, line });
                }
            });
        });
    }

    /// Under terragrunt the source is a copy. What is nowhere in the repository counts as installed by the unit.
    fn in_real_files(
        &self,
        loaded: &LoadedPlan,
        mut trail: Vec<TrailStep>,
        places: &mut HashMap<(String, usize), (PathBuf, usize)>,
    ) -> Vec<TrailStep> {
        let mut unit = None;
        for step in &mut trail {
            let (real, line) =
                &*places
                    .entry((step.file.clone(), step.line))
                    .or_insert_with(|| {
                        loaded.real_place(step.file.clone().into(), step.line, &self.reader)
                    });
            let read = Path::new(&step.file);
            if real.file_name() == read.file_name() {
                step.file = files::display_name(real);
            } else {
                step.file = files::display_name(read);
                step.installed = true;
                unit = Some((files::display_name(real), *line));
            }
        }
        let unit = unit.filter(|_| place_to_change(&trail).is_none());
        trail.extend(unit.map(|(file, line)| TrailStep {
            file,
            line,
            role: Role::Declares,
            name: String::new(),
            text: String::new(),
            value: 0..0,
            installed: false,
        }));
        trail
    }
}
