//! The thread that finishes costly requests. There is one, so they take one core and one heap between them.

use std::{
    io,
    net::IpAddr,
    panic::AssertUnwindSafe,
    sync::{Arc, Weak, mpsc},
    thread,
};

use foldhash::HashMap;
use futures::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{Mutex as Queue, OwnedMutexGuard, oneshot},
};

#[derive(Default)]
pub struct Aside {
    /// Each address sends one request at a time to the common queue, so addresses take turns.
    queues: Mutex<HashMap<IpAddr, Weak<Queue<()>>>>,
    common_queue: Arc<Queue<()>>,
    /// The thread starts with the first costly request.
    jobs: Mutex<Option<mpsc::Sender<BoxFuture<'static, ()>>>>,
}

pub struct Turn {
    _among_addresses: OwnedMutexGuard<()>,
    _within_address: OwnedMutexGuard<()>,
}

impl Aside {
    pub async fn turn(&self, address: IpAddr) -> Turn {
        let within_address = self.queue_of(address).lock_owned().await;
        Turn { _among_addresses: Arc::clone(&self.common_queue).lock_owned().await, _within_address: within_address }
    }

    /// `None` if `work` panics, or no thread can be started.
    pub async fn finish<T: Send + 'static>(
        &self,
        turn: Turn,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let (sender, outcome) = oneshot::channel();
        let job = async move {
            _ = sender.send(AssertUnwindSafe(work).catch_unwind().await.ok());
            drop(turn);
        };
        self.thread().ok()?.send(job.boxed()).ok()?;
        outcome.await.ok()?
    }

    fn queue_of(&self, address: IpAddr) -> Arc<Queue<()>> {
        let mut queues = self.queues.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(&address).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(address, Arc::downgrade(&queue));
        queue
    }

    fn thread(&self) -> io::Result<mpsc::Sender<BoxFuture<'static, ()>>> {
        let mut jobs = self.jobs.lock();
        if let Some(jobs) = &*jobs {
            return Ok(jobs.clone());
        }
        let ((sender, receiver), runtime) = (mpsc::channel(), Handle::current());
        let work = move || receiver.into_iter().for_each(|job| runtime.block_on(job));
        thread::Builder::new().name("costly-reviews".into()).spawn(work)?;
        Ok(jobs.insert(sender).clone())
    }
}
