use std::io::{self, Write};
use std::time::Duration;

use leet_model::Severity;
use leet_run::{Blame, Outcome, Results, SeenFinding, SessionResult};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};

use crate::defects::ranges;
use crate::style::{plain, plain_lines};

/// One test case a session. A bug in the app is a failure, and all else that ends a session an error.
pub fn junit(results: &Results, mut out: impl Write) -> io::Result<()> {
    let mut suite = TestSuite::new("leet");
    suite.add_test_cases(results.sessions.iter().map(case));
    suite.add_test_cases(results.not_run.iter().map(|script| {
        let mut case = TestCase::new(plain(script), TestCaseStatus::skipped());
        case.set_classname(plain(script));
        case
    }));
    suite.set_time(suite.test_cases.iter().filter_map(|case| case.time).sum());
    let mut report = Report::new("leet");
    report.add_test_suite(suite);
    report.serialize(&mut out).map_err(io::Error::other)?;
    out.flush()
}

fn case(session: &SessionResult) -> TestCase {
    let script = plain(&session.script);
    let told = |SeenFinding { finding, lines }: &SeenFinding| {
        let (severity, rule, message) = (finding.severity, &finding.rule, plain(&finding.message));
        format!("{severity} {rule}: {message} ({script}:{})", ranges(lines))
    };
    let (warnings, bugs): (Vec<_>, Vec<_>) =
        session.findings.iter().partition(|seen| seen.finding.severity == Severity::Warning);
    let mut problems: Vec<_> = session.problems.iter().collect();
    problems.sort_by_key(|problem| problem.blame);
    let kind = match (bugs.first(), problems.first().map(|problem| problem.blame)) {
        (Some(seen), _) => &seen.finding.rule,
        (None, Some(Blame::App)) => "failed",
        (None, Some(Blame::Script)) => "broken",
        (None, _) => "error",
    };
    let reasons: Vec<_> = (bugs.into_iter().map(told))
        .chain(problems.iter().map(|problem| plain_lines(&problem.to_string())))
        .chain(session.interrupted.then(|| "the session was interrupted".to_owned()))
        .collect();
    let mut status = match session.outcome {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Broken | Outcome::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let message = reasons.first().and_then(|reason| reason.lines().next()).unwrap_or_default();
    status.set_type(kind).set_message(message).set_description(reasons.join("\n\n"));

    status.add_reruns(session.attempts.iter().map(|attempt| {
        let is_bug = attempt.outcome == Outcome::Failed;
        let mut rerun =
            TestRerun::new(if is_bug { NonSuccessKind::Failure } else { NonSuccessKind::Error });
        rerun.set_type(if is_bug { "failed" } else { "error" }).set_message(plain(&attempt.reason));
        rerun
    }));

    let heals = session.steps.iter().filter_map(|step| {
        Some(format!("healed to {} ({script}:{})", plain(&step.healed.as_ref()?.target), step.line))
    });
    let remarks: Vec<_> = warnings.into_iter().map(told).chain(heals).collect();
    let ms: f64 = session.steps.iter().map(|step| step.ms).sum();
    let mut case = TestCase::new(&script, status);
    case.set_classname(&script).set_time(Duration::from_millis(ms as u64));
    if !remarks.is_empty() {
        case.set_system_out(remarks.join("\n"));
    }
    case
}
