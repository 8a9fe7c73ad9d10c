//! The threads that a run works on. Input may nest deeply, so each has a far larger stack than usual.

use std::sync::{OnceLock, mpsc};
use std::thread;

use miette::miette;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::rego::STACK_BYTES;

/// Runs `work` on a thread of its own, and waits for it. A panic there is an error here, and so never a pass.
pub fn on_large_stack<R: Send>(work: impl FnOnce() -> R + Send) -> miette::Result<R> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work);
        let worker = worker.map_err(|error| miette!("cannot start a thread: {error}"))?;
        worker
            .join()
            .map_err(|_| miette!("planverdict stopped on a fault of its own; nothing was judged"))
    })
}

/// A thread for each core, if they are free. The plans of one file among several are left to that file's thread, since
/// the others have work of their own.
fn free_cores() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    if rayon::current_thread_index().is_some() {
        return None;
    }
    let start = || {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        // Work that was started ahead of need and panicked is done again by whoever needs it, who reports that.
        pool.panic_handler(drop).build().ok()
    };
    let pool = POOL.get_or_init(start).as_ref();
    pool.filter(|pool| pool.current_num_threads() > 1)
}

/// Among how many threads this one can share its work.
pub fn cores() -> usize {
    free_cores().map_or(1, ThreadPool::current_num_threads)
}

/// `work` on each item, on every core. The results are in the items' order.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    match (items.len() > 1).then(free_cores).flatten() {
        // Items differ greatly in size, so each is a task of its own.
        Some(pool) => pool.install(|| items.into_par_iter().with_max_len(1).map(&work).collect()),
        None => items.into_iter().map(work).collect(),
    }
}

/// `work` once on each core, and at most `most` times.
pub fn on_each_core<R: Send>(most: usize, work: impl Fn() -> R + Sync) -> Vec<R> {
    let Some(pool) = (most > 1).then(free_cores).flatten() else {
        return vec![work()];
    };
    // This thread takes a share, so the work begins before the others have woken.
    let mut others = Vec::from_iter((1..pool.current_num_threads().min(most)).map(|_| None));
    let own = pool.in_place_scope(|scope| {
        for slot in &mut others {
            scope.spawn(|_| *slot = Some(work()));
        }
        work()
    });
    others.into_iter().flatten().chain([own]).collect()
}

/// Does `here` on this thread and `meanwhile` on another.
pub fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    meanwhile: impl FnOnce() -> B + Send,
) -> (A, B) {
    let Some(pool) = free_cores() else {
        return (here(), meanwhile());
    };
    let (give, take) = mpsc::channel();
    let own = pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(give.send(meanwhile())));
        here()
    });
    match take.recv() {
        Ok(other) => (own, other),
        Err(_) => unreachable!("a scope ends after its tasks, and passes on their panics"),
    }
}

/// To free a large plan, piece by piece, takes longer than to report on it. The process need not wait for that.
pub fn free_in_background(value: impl Send + 'static) {
    // Where the system refuses the thread, the value is freed here.
    let _ = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(value));
}

/// Starts `work` on another core, if one is free. It must be work that whoever needs it would otherwise do.
pub fn ahead_of_need(work: impl FnOnce() + Send + 'static) {
    if let Some(pool) = free_cores() {
        pool.spawn(work);
    }
}
