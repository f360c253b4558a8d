//! Runs a session's work, once or again and again between timestamps.

use std::time::Duration;

use ash::vk;

use super::session::Session;
use crate::device::{DeviceError, Observer, Result};

impl Session<'_> {
    /// Uploads, does what `record` says, downloads and waits. Each repeat uploads again, and only the repeats are timed.
    pub fn run(&mut self, timeout: Duration, observer: &mut Observer, record: impl Fn(&Self)) -> Result<()> {
        let pool = (observer.repeats > 0).then(|| self.timestamps(2 * observer.repeats)).transpose()?;
        self.upload();
        record(self);
        for (pool, repeat) in pool.into_iter().cycle().zip(0..observer.repeats) {
            self.upload();
            self.stamp(pool, 2 * repeat);
            record(self);
            self.stamp(pool, 2 * repeat + 1);
        }
        self.download();
        observer.start();
        self.submit(timeout)?;
        if let Some(pool) = pool {
            observer.times = self.durations(pool, observer.repeats)?;
        }
        Ok(())
    }

    fn timestamps(&mut self, count: u32) -> Result<vk::QueryPool> {
        if self.gpu.properties.limits.timestamp_compute_and_graphics == vk::FALSE {
            return Err(DeviceError::Unsupported("the device has no clock to take times with".into()));
        }
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
        // SAFETY: the count is not zero.
        let created = unsafe { self.device().create_query_pool(&info, None) };
        let pool = self.own(created, ash::Device::destroy_query_pool)?;
        // SAFETY: the buffer is recording outside any render pass, and these are all of the pool's queries.
        unsafe { self.device().cmd_reset_query_pool(self.commands, pool, 0, count) };
        Ok(pool)
    }

    fn stamp(&self, pool: vk::QueryPool, query: u32) {
        // SAFETY: every queue of the device has timestamps, and this query has been reset and not used since.
        unsafe {
            self.device().cmd_write_timestamp(self.commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, query)
        };
    }

    fn durations(&self, pool: vk::QueryPool, count: u32) -> Result<Vec<Duration>> {
        let mut ticks = vec![0_u64; 2 * count as usize];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the submission that wrote all these queries is over, and there are 64 bits for each.
        unsafe { self.device().get_query_pool_results(pool, 0, &mut ticks, flags) }?;
        let nanoseconds_per_tick = f64::from(self.gpu.properties.limits.timestamp_period);
        let duration = |&[start, end]: &[u64; 2]| {
            Duration::from_nanos((end.saturating_sub(start) as f64 * nanoseconds_per_tick) as u64)
        };
        Ok(ticks.as_chunks().0.iter().map(duration).collect())
    }
}
