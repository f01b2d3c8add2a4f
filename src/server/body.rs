//! Reads request bodies within limits of size, time and total memory.
//!
//! Large bodies have their own allowance and their own turn on the CPU, so that they cannot crowd out ordinary ones.

use std::{sync::Arc, time::Duration};

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

/// An object may be 3 MiB, and an update's review holds it twice.
const MAX_BYTES: usize = 7 << 20;
const MAX_ORDINARY_BYTES: usize = 512 << 10;
/// One TLS record. So much is part of any connection's cost, and stalled senders cannot use it up.
const FREE_BYTES: usize = 16 << 10;
const ALLOWANCE_BYTES: usize = 16 << 20;
/// A rejected body that is still being read keeps its connection's buffers alive.
const MAX_DISCARDS: usize = 64;
const READ_TIMEOUT: Duration = Duration::from_secs(10);
const QUEUE_TIMEOUT: Duration = Duration::from_secs(2);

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
    ordinary: Arc<Semaphore>,
    large: Arc<Semaphore>,
    discards: Arc<Semaphore>,
    /// Held while a large body is judged.
    pub large_turn: Arc<Semaphore>,
}

/// A whole body. Its share of the allowance returns when it is dropped.
pub struct Received {
    pub bytes: Bytes,
    _share: Option<OwnedSemaphorePermit>,
}

impl Received {
    pub fn is_large(&self) -> bool {
        self.bytes.len() > MAX_ORDINARY_BYTES
    }
}

impl Default for BodyAllowance {
    fn default() -> Self {
        let semaphore = |permits| Arc::new(Semaphore::new(permits));
        Self {
            ordinary: semaphore(ALLOWANCE_BYTES),
            large: semaphore(ALLOWANCE_BYTES),
            discards: semaphore(MAX_DISCARDS),
            large_turn: semaphore(1),
        }
    }
}

impl BodyAllowance {
    pub async fn read(&self, mut body: Body) -> Result<Received, BodyError> {
        let result = timeout(READ_TIMEOUT, self.collect(&mut body)).await.unwrap_or(Err(BodyError::Timeout));
        if matches!(result, Err(BodyError::TooLarge | BodyError::Overloaded))
            && let Ok(turn) = Arc::clone(&self.discards).try_acquire_owned()
        {
            // Closing on unread data resets the connection, and a client that is still sending would miss our answer.
            tokio::spawn(timeout(READ_TIMEOUT, async move {
                let _turn = turn;
                while let Some(Ok(_)) = body.frame().await {}
            }));
        }
        result
    }

    async fn collect(&self, body: &mut Body) -> Result<Received, BodyError> {
        let declared = body.size_hint().exact().map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        let (mut buffer, mut share) = (Vec::new(), None);
        self.reserve(&mut share, 0, declared).await?;
        while let Some(frame) = body.frame().await {
            let Ok(data) = frame.map_err(|_| BodyError::Broken)?.into_data() else { continue };
            if buffer.is_empty() && Some(data.len()) == declared {
                return Ok(Received { bytes: data, _share: share });
            }
            self.reserve(&mut share, buffer.len() + data.len(), declared).await?;
            buffer.reserve(declared.unwrap_or_default().saturating_sub(buffer.len()));
            buffer.extend_from_slice(&data);
        }
        Ok(Received { bytes: buffer.into(), _share: share })
    }

    /// An ordinary body pays as it arrives. A large one pays ahead, so that several cannot each get half way.
    async fn reserve(
        &self,
        share: &mut Option<OwnedSemaphorePermit>,
        received: usize,
        declared: Option<usize>,
    ) -> Result<(), BodyError> {
        let size = received.max(declared.unwrap_or_default());
        if size > MAX_BYTES {
            return Err(BodyError::TooLarge);
        }
        if size > MAX_ORDINARY_BYTES {
            if !share.as_ref().is_some_and(|share| Arc::ptr_eq(share.semaphore(), &self.large)) {
                let waiting = Arc::clone(&self.large).acquire_many_owned(declared.unwrap_or(MAX_BYTES) as u32);
                *share =
                    Some(timeout(QUEUE_TIMEOUT, waiting).await.ok().and_then(Result::ok).ok_or(BodyError::Overloaded)?);
            }
            return Ok(());
        }
        let owed = received.saturating_sub(FREE_BYTES + share.as_ref().map_or(0, OwnedSemaphorePermit::num_permits));
        if owed > 0 {
            let more =
                Arc::clone(&self.ordinary).try_acquire_many_owned(owed as u32).map_err(|_| BodyError::Overloaded)?;
            match share {
                Some(share) => share.merge(more),
                None => *share = Some(more),
            }
        }
        Ok(())
    }
}
