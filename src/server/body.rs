//! Reads request bodies within limits of size, time and total memory.
//!
//! Costly bodies have their own allowance, so that they cannot crowd out ordinary ones.

mod allowance;

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Body, Bytes, HttpBody},
    http::Version,
};
use http_body_util::BodyExt;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use self::allowance::{Allowance, Share};
use super::listener::{Exchange, SMALL_BODY_BYTES};

/// An object may be 3 MiB, and an update's review holds it twice. Of a longer body, only so much is kept.
const MAX_BYTES: usize = 7 << 20;
/// Go writes some characters as six bytes, but nothing that it can store comes near this.
const MAX_SENT_BYTES: usize = 128 << 20;
const MAX_ORDINARY_BYTES: usize = 512 << 10;
/// glibc returns a block of this size to the system when it is freed. Smaller ones it keeps, for each thread apart.
/// Only the pages that we write cost memory.
const MAPPED_BYTES: usize = 32 << 20;
/// A rejected body that is still being read keeps its connection's buffers alive.
const MAX_DISCARDS: usize = 64;
const READ_TIMEOUT: Duration = Duration::from_secs(10);
const QUEUE_TIMEOUT: Duration = Duration::from_secs(2);
const QUEUE_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the body is larger than the limit of 7 MiB")]
    TooLarge,
    #[error("too many request bytes are in flight")]
    Overloaded,
    #[error("the body did not arrive within 10 s")]
    Timeout,
    #[error("the body was cut off")]
    Broken,
}

pub struct BodyAllowance {
    ordinary: Arc<Allowance>,
    costly: Arc<Allowance>,
    discards: Arc<Semaphore>,
}

/// A body that has arrived. Its share of the allowance returns when it is dropped.
pub struct Received {
    pub bytes: Bytes,
    /// How many were sent, which may be more than were kept.
    length: usize,
    share: Option<Share>,
}

impl Received {
    pub fn is_large(&self) -> bool {
        self.length > MAX_ORDINARY_BYTES
    }

    pub fn is_cut(&self) -> bool {
        self.length > MAX_BYTES
    }

    pub async fn wait_for<T>(&self, event: impl Future<Output = T>) -> Result<T, BodyError> {
        unless_revoked(self.share.as_ref(), event).await
    }
}

impl Default for BodyAllowance {
    fn default() -> Self {
        Self { ordinary: Arc::default(), costly: Arc::default(), discards: Arc::new(Semaphore::new(MAX_DISCARDS)) }
    }
}

impl BodyAllowance {
    pub async fn read(&self, exchange: &Exchange, mut body: Body) -> Result<Received, BodyError> {
        let declared = body.size_hint().exact().map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        let too_slow = if declared > Some(MAX_BYTES) { BodyError::TooLarge } else { BodyError::Timeout };
        let result = timeout(READ_TIMEOUT, self.collect(exchange, &mut body, declared)).await.unwrap_or(Err(too_slow));
        match &result {
            Ok(received) => {
                exchange.note_whole_body();
                received.share.iter().for_each(Share::note_whole_body);
            }
            // HTTP/2 can end one stream, and has no need of it.
            Err(BodyError::TooLarge | BodyError::Overloaded) if exchange.version < Version::HTTP_2 => {
                self.discard(body)
            }
            Err(_) => {}
        }
        result
    }

    /// Moves a body that has turned out to be costly to that allowance, where it may wait for its turn.
    pub async fn count_as_costly(&self, exchange: &Exchange, body: Received) -> Result<Received, BodyError> {
        if body.is_large() {
            return Ok(body);
        }
        let Some(share) = self.costly.take(exchange.address(), body.length.max(SMALL_BODY_BYTES)) else {
            drop(body);
            // Finding out took time on a request thread, which a sender must not be able to ask for without pause.
            sleep(QUEUE_TIMEOUT).await;
            return Err(BodyError::Overloaded);
        };
        share.note_whole_body();
        Ok(Received { share: Some(share), ..body })
    }

    /// Closing on unread data resets the connection, and a client that is still sending would miss our answer.
    fn discard(&self, mut body: Body) {
        if let Ok(turn) = Arc::clone(&self.discards).try_acquire_owned() {
            tokio::spawn(timeout(READ_TIMEOUT, async move {
                let _turn = turn;
                while let Some(Ok(_)) = body.frame().await {}
            }));
        }
    }

    async fn collect(
        &self,
        exchange: &Exchange,
        body: &mut Body,
        declared: Option<usize>,
    ) -> Result<Received, BodyError> {
        if !exchange.has_room {
            return Err(BodyError::Overloaded);
        }
        let (mut buffer, mut length) = (Vec::new(), 0);
        // A body pays ahead, so that several cannot each get half way.
        let mut paid = declared.unwrap_or(SMALL_BODY_BYTES);
        let mut share = self.reserve(exchange, paid).await?;
        while let Some(frame) = unless_revoked(share.as_ref(), body.frame()).await? {
            // If we broke it off ourselves, the caller should hear that it may try again.
            let cut_off = |_| if exchange.is_dismissed() { BodyError::Overloaded } else { BodyError::Broken };
            let Ok(data) = frame.map_err(cut_off)?.into_data() else { continue };
            length += data.len();
            if length > MAX_SENT_BYTES {
                return Err(BodyError::TooLarge);
            }
            if buffer.is_empty() && Some(length) == declared {
                return Ok(Received { bytes: data, length, share });
            }
            if length > paid && paid < MAX_BYTES {
                paid = if length > MAX_ORDINARY_BYTES { MAX_BYTES } else { MAX_ORDINARY_BYTES };
                share = self.reserve(exchange, paid).await?;
            }
            let capacity = if paid > MAX_ORDINARY_BYTES { MAPPED_BYTES } else { paid };
            buffer.reserve_exact(capacity - buffer.len());
            buffer.extend_from_slice(&data[..data.len().min(MAX_BYTES - buffer.len())]);
        }
        buffer.shrink_to_fit();
        Ok(Received { bytes: buffer.into(), length, share })
    }

    async fn reserve(&self, exchange: &Exchange, bytes: usize) -> Result<Option<Share>, BodyError> {
        let share = if bytes <= SMALL_BODY_BYTES {
            return Ok(None);
        } else if bytes <= MAX_ORDINARY_BYTES {
            self.ordinary.take(exchange.address(), bytes)
        } else if bytes <= MAX_SENT_BYTES {
            Box::pin(self.wait_for_large_share(exchange, bytes.min(MAX_BYTES))).await
        } else {
            return Err(BodyError::TooLarge);
        };
        share.map(Some).ok_or(BodyError::Overloaded)
    }

    async fn wait_for_large_share(&self, exchange: &Exchange, bytes: usize) -> Option<Share> {
        let deadline = Instant::now() + QUEUE_TIMEOUT;
        loop {
            let share = self.costly.take(exchange.address(), bytes);
            // An unread HTTP/2 stream fills the window that the connection's other streams need.
            if share.is_some() || exchange.version == Version::HTTP_2 || Instant::now() >= deadline {
                return share;
            }
            sleep(QUEUE_INTERVAL).await;
        }
    }
}

async fn unless_revoked<T>(share: Option<&Share>, event: impl Future<Output = T>) -> Result<T, BodyError> {
    let Some(share) = share else { return Ok(event.await) };
    tokio::select! {
        biased;
        () = share.revoked() => Err(BodyError::Overloaded),
        outcome = event => Ok(outcome),
    }
}
