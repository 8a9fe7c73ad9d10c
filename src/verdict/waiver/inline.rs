//! Waivers in comments, and how far the configuration lets them reach.
//!
//! Whoever can change a resource can change its comments. So the terms come from the configuration file, which a
//! pipeline keeps out of their reach, and a comment that they do not cover waives nothing.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;

use super::directive::{self, Directive};
use super::index::names_covering;
use super::{Tool, Waiver, WaiverOrigin};
use crate::infer::{Comment, Placement};
use crate::notice::{Notice, NoticeKind};
use crate::plan::Plan;
use crate::policy::Severity;
use crate::text::Pattern;
use crate::verdict::gate::names_rule;
use crate::verdict::{Finding, Location};

/// The `[inline-waivers]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct InlineTerms {
    /// The rules that a comment may waive.
    rules: Vec<Pattern>,
    max_severity: Option<Severity>,
    /// The other tools whose comments count.
    #[serde(default)]
    also: Vec<Tool>,
    /// The sources of the downloaded modules whose comments count.
    #[serde(default)]
    trusted_modules: Vec<Pattern>,
}

/// What the comments in one plan's source come to.
#[derive(Debug, Default)]
pub struct InlineWaivers {
    pub(super) entries: Vec<Entry>,
    /// About those that cannot be used.
    pub(super) notices: Vec<Notice>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub waiver: Arc<Waiver>,
    /// It is in a module that was downloaded, and that the terms do not trust.
    pub is_downloaded: bool,
    /// The plan has an instance of its block. Otherwise it is not to blame for matching nothing.
    pub is_in_plan: bool,
}

impl InlineWaivers {
    pub(in crate::verdict) fn all(&self) -> impl Iterator<Item = &Arc<Waiver>> {
        self.entries.iter().map(|entry| &entry.waiver)
    }

    /// Whether a text may hold a comment that counts. It is quick, so that other files need not be parsed again.
    pub fn may_be_in(text: &str, terms: Option<&InlineTerms>) -> bool {
        tools(terms).any(|tool| directive::markers(tool).iter().any(|it| text.contains(it)))
    }

    /// `place_of` gives a comment's line in the repository, and whether it is really there and not only in a cache.
    pub fn of(
        comments: &[Comment],
        plan: &Plan,
        terms: Option<&InlineTerms>,
        place_of: impl Fn(&Comment) -> (Location, bool),
    ) -> Self {
        let mut all = Self::default();
        if comments.is_empty() {
            return all;
        }
        let changes = plan.changes().iter();
        let in_plan: HashSet<_> = changes.flat_map(|it| names_covering(&it.address)).collect();
        let trusted = terms.map_or(&[][..], |terms| &terms.trusted_modules);
        let is_trusted = |source: &String| trusted.iter().any(|it| it.matches(source));
        for comment in comments {
            let (location, is_in_repository) = place_of(comment);
            let is_downloaded = !is_in_repository || !comment.downloads.iter().all(is_trusted);
            for tool in tools(terms) {
                for read in directive::read(tool, &comment.text) {
                    let origin = WaiverOrigin::Comment(location.clone(), tool);
                    let read = read.and_then(|it| Ok((it, address_for(comment, tool)?)));
                    match read {
                        Ok((directive, address)) => all.entries.push(Entry {
                            waiver: Arc::new(waiver(directive, address, origin, plan)),
                            is_downloaded,
                            is_in_plan: in_plan.contains(address),
                        }),
                        Err(_) if is_downloaded => {}
                        Err(why) => {
                            let Location { file, line } = &location;
                            let name = format!("the waiver at {file}:{line}");
                            all.notices.push(ignored(name, why));
                        }
                    }
                }
            }
        }
        if terms.is_none() {
            let own = all.entries.drain(..).filter(|it| !it.is_downloaded);
            let why = "comments waive nothing until the configuration has [inline-waivers]";
            all.notices.extend(own.map(|it| ignored(it.waiver, why)));
        }
        all
    }

    /// For a plan whose source is nowhere to be found.
    pub fn unread(plan: &str) -> Self {
        let why =
            "its source was not found; pass --source, or keep the plan in its module's folder";
        Self {
            entries: Vec::new(),
            notices: vec![ignored(format!("any inline waiver for {plan}"), why)],
        }
    }
}

impl Entry {
    /// Why it may not waive a finding that it names.
    pub fn refusal(&self, finding: &Finding, terms: Option<&InlineTerms>) -> Option<String> {
        if self.is_downloaded {
            return Some(
                "it is in a downloaded module; waive the finding at the module's call, \
                 or list the module in `trusted-modules`"
                    .into(),
            );
        }
        let id = finding.rule_id();
        let is_named = |pattern| names_rule(pattern, &finding.rule, finding.metadata());
        let Some(terms) = terms.filter(|terms| terms.rules.iter().any(is_named)) else {
            return Some(format!("{id} is not among the `rules` of [inline-waivers]"));
        };
        let most = terms.max_severity?;
        let severity = match finding.metadata().severity {
            Some(own) if own <= most => return None,
            Some(own) => format!("is {own}"),
            None => "has no severity".into(),
        };
        Some(format!(
            "{id} {severity}, and the `max-severity` of [inline-waivers] is {most}"
        ))
    }
}

pub(super) fn ignored(waiver: impl fmt::Display, why: &str) -> Notice {
    Notice::new(
        NoticeKind::IgnoredWaiver,
        format!("{waiver} is ignored: {why}"),
    )
}

fn tools(terms: Option<&InlineTerms>) -> impl Iterator<Item = Tool> {
    let is_wanted = move |tool: &Tool| {
        *tool == Tool::Planverdict || terms.is_some_and(|it| it.also.contains(tool))
    };
    [Tool::Planverdict, Tool::Checkov, Tool::Trivy]
        .into_iter()
        .filter(is_wanted)
}

/// What a comment is about. Another tool's comment reaches no further than it does in that tool.
fn address_for(comment: &Comment, tool: Tool) -> Result<&str, &'static str> {
    let Some((address, placement)) = &comment.block else {
        return Err(
            "it is neither in nor directly above a resource, a data source or a module call",
        );
    };
    match (tool, placement) {
        (Tool::Checkov, Placement::Above) => Err("Checkov reads a skip only inside the block"),
        (Tool::Trivy, Placement::OnPart) => Err(
            "Trivy would ignore only a part of the block, and a waiver covers all of it; move it above the block",
        ),
        _ => Ok(address),
    }
}

fn waiver(directive: Directive, address: &str, origin: WaiverOrigin, plan: &Plan) -> Waiver {
    let shown = |text: &str| plan.secrets().scrub(text).to_string();
    Waiver {
        rule: shown(&directive.rule).into(),
        address: address.to_owned().into(),
        message: None,
        plan: None,
        root: None,
        reason: shown(&directive.reason),
        owner: directive.owner.as_deref().map(shown),
        expires: directive.expires,
        only: directive.only,
        origin,
    }
}
