//! Holds signals back, so that an interrupt cannot leave a file half written.

use std::mem::MaybeUninit;
use std::ptr;

/// While it lives, signals to this thread wait. It holds the mask to restore.
pub struct Postponed(libc::sigset_t);

impl Postponed {
    pub fn start() -> Self {
        let (mut all, mut earlier) = (MaybeUninit::zeroed(), MaybeUninit::zeroed());
        // SAFETY: both point to sets, and a set of zeros is valid.
        unsafe {
            libc::sigfillset(all.as_mut_ptr());
            libc::pthread_sigmask(libc::SIG_BLOCK, all.as_ptr(), earlier.as_mut_ptr());
            Self(earlier.assume_init())
        }
    }
}

impl Drop for Postponed {
    fn drop(&mut self) {
        // SAFETY: the set is the one that the system gave.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, ptr::null_mut()) };
    }
}
