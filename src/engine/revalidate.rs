//! After apply: the verdicts on a plan, settled by the state that its apply left.

use std::path::Path;

use miette::bail;

use super::Engine;
use super::judge::Circumstances;
use super::load::{InputFile, LoadedPlan};
use crate::diff::{self, Change};
use crate::files;
use crate::notice::NoticeKind;
use crate::plan::Plan;
use crate::plan::applied::Applied;
use crate::policy::PolicyFile;
use crate::threads::free_in_background;
use crate::verdict::record::Digest;
use crate::verdict::revalidate::Revalidation;
use crate::verdict::{self, Report, Verdict};

/// The gate's view of a plan, and of its apply.
pub struct Settlement {
    pub before: Report,
    pub after: Report,
}

/// What an audit record holds besides the verdicts.
pub struct Evidence {
    pub plan: Digest,
    pub state: Digest,
    pub policies: Vec<Digest>,
    pub change: Change,
}

impl Engine {
    /// The evidence is gathered only where it is asked for, since to hash and compare large files takes time.
    pub(crate) fn revalidate_files(
        &self,
        plan: &Path,
        state: &Path,
        with_evidence: bool,
    ) -> miette::Result<(Settlement, Option<Evidence>)> {
        refuse_two_on_stdin(plan, state)?;
        let policy = self.policy()?;
        let digest = |file: &InputFile| with_evidence.then(|| Digest::of(file.name(), &file.bytes));
        let plan = self.read(plan)?;
        let plan_digest = digest(&plan);
        let planned = self.load_plan(plan)?;
        let state = self.read(state)?;
        let state_digest = digest(&state);
        let (loaded, applied) = self.load_applied(&planned, state)?;
        let settlement = self.settle(&loaded, &applied)?;

        let mut evidence = None;
        if let Some((plan, state)) = plan_digest.zip(state_digest) {
            let options = diff::Options {
                inference: self.inference(&loaded)?,
                ..Default::default()
            };
            evidence = Some(Evidence {
                plan,
                state,
                policies: policy.files.iter().map(|it| self.digest_of(it)).collect(),
                change: Change::as_applied(&applied, options),
            });
        }
        free_in_background((planned, loaded, applied));
        Ok((settlement, evidence))
    }

    pub(super) fn settle(
        &self,
        loaded: &LoadedPlan,
        applied: &Applied,
    ) -> miette::Result<Settlement> {
        let gate = self.gate()?;
        let circumstances = Circumstances::before(&gate);
        // Each inference has identities of its own, so the plan is judged with the one that is held against the state.
        let inference = self.inference(loaded)?;
        let on_plan = self.judge(loaded, &circumstances)?;
        let revalidation = Revalidation {
            policy: self.policy()?,
            applied,
            inference,
            judge: &|plan: &Plan| self.judge_values(loaded, plan),
        };
        let sharpen = |_| Ok(revalidation.sharpened());
        let options = verdict::Options {
            sharpen: Some(&sharpen),
            ..self.verdict_options()
        };
        let mut on_state = self.judge_and_locate(loaded, &applied.plan, options, &circumstances)?;
        if self.options.cross_check {
            let sharpened = revalidation.sharpened();
            let sharpest = sharpened.as_ref().map_or(&applied.plan, |it| &it.plan);
            let after_apply =
                self.second_opinions(sharpest, sharpest, &on_state, &Circumstances::default())?;
            on_state.cross_check = [on_plan.cross_check.clone(), after_apply].concat();
        }
        let settled = revalidation.settle(&on_plan, on_state)?;
        let before = self.report(vec![on_plan], &gate)?;
        let mut after = self.report(vec![settled], &gate)?;
        let findings = after.judgements.iter_mut().flat_map(|it| &mut it.findings);
        self.substantiate(loaded, findings.filter(|it| it.verdict != Verdict::Pass));
        let changes = applied.changes.iter();
        after.unapplied = changes.filter(|it| it.progress.is_outstanding()).count();
        // A waiver that let the plan through was of use, though the finding is gone now.
        after.notices.retain(|notice| {
            notice.kind != NoticeKind::UnusedWaiver || before.notices.contains(notice)
        });
        Ok(Settlement { before, after })
    }

    /// Of the bytes on disk, as `sha256sum` gives it, unless those are no longer what was loaded.
    fn digest_of(&self, file: &PolicyFile) -> Digest {
        let path = Path::new(&file.name);
        let on_disk = path.is_file().then(|| self.read(path).ok()).flatten();
        let unchanged = on_disk.filter(|on_disk| {
            files::decode(on_disk.bytes.clone()).is_ok_and(|text| text == *file.text)
        });
        match unchanged {
            Some(on_disk) => Digest::of(&file.name, on_disk.bytes),
            None => Digest::of(&file.name, file.text.as_bytes()),
        }
    }
}

pub(super) fn refuse_two_on_stdin(plan: &Path, state: &Path) -> miette::Result<()> {
    if files::is_stdin(plan) && files::is_stdin(state) {
        bail!(
            help = "save one of them as a file",
            "the plan and the state cannot both come from standard input"
        );
    }
    Ok(())
}
