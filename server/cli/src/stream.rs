//! Works on a stream of inputs with every core, and prints the results in input order, in constant memory.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};

use anyhow::ensure;
use postil_files::{FileError, Result};

/// How much input makes a task worth handing to another thread.
pub(crate) const TASK_BYTES: usize = 64 << 10;

#[derive(Default)]
struct Done {
    output: Vec<u8>,
    errors: Vec<FileError>,
}

/// `work` writes one item's result. `size` is an item's bytes; one of [`TASK_BYTES`] starts at once, as a row from a pipe
/// should. An error is reported, the other items are done, and the whole then fails.
pub(crate) fn print_in_order<T: Send>(
    mut items: impl Iterator<Item = Result<T>> + Send,
    size: impl Fn(&T) -> usize + Send,
    work: impl Fn(T, &mut Vec<u8>) -> Result<()> + Sync,
) -> anyhow::Result<()> {
    let (queue, queued) = mpsc::sync_channel(4 * rayon::current_num_threads());
    let work = &work;
    std::thread::scope(|threads| {
        threads.spawn(move || {
            rayon::in_place_scope_fifo(|pool| {
                loop {
                    let (mut task, mut bytes) = (Vec::new(), 0);
                    while let Some(item) = (bytes < TASK_BYTES).then(|| items.next()).flatten() {
                        bytes += item.as_ref().map_or(TASK_BYTES, |item| size(item) + size_of::<T>());
                        task.push(item);
                    }
                    let (result, awaited) = mpsc::sync_channel(1);
                    if task.is_empty() || queue.send(awaited).is_err() {
                        break;
                    }
                    pool.spawn_fifo(move |_| {
                        let mut done = Done::default();
                        done.errors = task
                            .into_iter()
                            .filter_map(|item| item.and_then(|item| work(item, &mut done.output)).err())
                            .collect();
                        // Nobody waits for it once the output is closed.
                        let _ = result.send(done);
                    });
                }
            })
        });
        print(queued)
    })
}

fn print(queued: Receiver<Receiver<Done>>) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    let mut failures = 0;
    for awaited in queued {
        let done = awaited.recv()?;
        out.write_all(&done.output)?;
        done.errors.iter().for_each(|error| eprintln!("error: {error}"));
        failures += done.errors.len();
    }
    ensure!(failures == 0, "{failures} of the inputs could not be read");
    Ok(out.flush()?)
}
