//! Which accesses happen before which.
//!
//! Invocations run one at a time, so every access has a time. What an invocation has synchronised with is a graph of
//! [`Event`]s, each of which covers what some invocation or workgroup did up to a time. An acquire only adds an edge, and
//! the graph is searched only about a conflict that the last barrier does not settle. So neither a million atomic
//! operations nor a million barriers cost a clock for each invocation.

use std::collections::BinaryHeap;

use rspirv::spirv::{MemorySemantics, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most events that a run may have.
pub const MAX_EVENTS: usize = 1 << 25;

/// The kinds of memory that are ordered separately.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Workgroup,
    Buffers,
}

const CHANNELS: [Channel; 2] = [Channel::Workgroup, Channel::Buffers];

/// What a barrier or an atomic operation orders.
#[derive(Clone, Copy)]
pub struct Semantics {
    flags: MemorySemantics,
    /// Whether its scope is larger than the workgroup.
    is_wide: bool,
}

impl Semantics {
    pub fn new(scope: u32, flags: u32) -> Self {
        let is_wide = matches!(Scope::from_u32(scope), Some(Scope::CrossDevice | Scope::Device | Scope::QueueFamily));
        Self { flags: MemorySemantics::from_bits_retain(flags), is_wide }
    }

    fn orders(self, direction: MemorySemantics, channel: Channel) -> bool {
        let memory = match channel {
            Channel::Workgroup => MemorySemantics::WORKGROUP_MEMORY,
            Channel::Buffers => MemorySemantics::UNIFORM_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY,
        };
        let both = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        self.flags.intersects(direction | both) && self.flags.intersects(memory)
    }
}

/// A position among the events. The first stands for none.
type EventId = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Actor {
    Invocation(u32),
    Workgroup(u32),
}

#[derive(Clone, Copy)]
struct Event {
    /// It is no earlier than its parents.
    time: u32,
    actor: Option<Actor>,
    parents: [EventId; 2],
}

/// All that a later release needs to publish what came before a fence.
#[derive(Clone, Copy, Default)]
struct Fence {
    time: u32,
    head: EventId,
    last_barrier: u32,
}

/// What one invocation knows of one channel.
#[derive(Default)]
struct View {
    /// This and its ancestors happen before the invocation's next access.
    head: EventId,
    /// What its atomic operations have read, which a fence would acquire, and the last of those.
    observed: EventId,
    last_observed: EventId,
    /// Its last releasing fence of any scope, and its last wide one.
    fences: [Fence; 2],
    last_access: u32,
    search: Search,
}

/// How far back the ancestors of a head have been visited.
#[derive(Default)]
struct Search {
    frontier: BinaryHeap<(u32, EventId)>,
    met: FxHashSet<EventId>,
    covered: FxHashMap<Actor, u32>,
}

/// What the atomic operations at one address have released, to its workgroup alone and to all.
#[derive(Clone, Copy, Default)]
struct Released {
    workgroup: u32,
    events: [[EventId; 2]; 2],
}

pub struct Order {
    events: Vec<Event>,
    pub now: u32,
    size: u32,
    workgroup: u32,
    /// For each channel, the time up to which barriers have ordered all that this workgroup did.
    last_barrier: [u32; 2],
    /// For each invocation of this workgroup, and each channel.
    views: Vec<[View; 2]>,
    released: FxHashMap<u64, Released>,
}

impl Order {
    /// `size` is that of a workgroup. Invocations are numbered through all the workgroups.
    pub fn new(size: u32) -> Self {
        let events = vec![Event { time: 0, actor: None, parents: [0; 2] }];
        let (last_barrier, views, released) = Default::default();
        Self { events, now: 1, size, workgroup: 0, last_barrier, views, released }
    }

    pub fn start_workgroup(&mut self, workgroup: u32) {
        (self.workgroup, self.last_barrier) = (workgroup, [0; 2]);
        self.views.clear();
        self.views.resize_with(self.size as usize, Default::default);
    }

    pub fn is_exhausted(&self) -> bool {
        self.events.len() > MAX_EVENTS || self.now == u32::MAX
    }

    pub fn is_current(&self, invocation: u32) -> bool {
        invocation >= self.workgroup * self.size
    }

    fn view(&mut self, invocation: u32, channel: Channel) -> &mut View {
        &mut self.views[(invocation - self.workgroup * self.size) as usize][channel as usize]
    }

    pub fn note_access(&mut self, invocation: u32, channel: Channel) {
        self.view(invocation, channel).last_access = self.now;
    }

    /// Whether a barrier has ordered an access before all that this workgroup does from now on.
    pub fn is_before_barrier(&self, earlier: u32, time: u32, channel: Channel) -> bool {
        self.is_current(earlier) && time <= self.last_barrier[channel as usize]
    }

    /// Whether what `earlier` did at a time happens before what `later` does now.
    pub fn happens_before(&mut self, earlier: u32, time: u32, later: u32, channel: Channel) -> bool {
        if earlier == later || self.is_before_barrier(earlier, time, channel) {
            return true;
        }
        let View { head, search, .. } =
            &mut self.views[(later - self.workgroup * self.size) as usize][channel as usize];
        let actors = [Actor::Invocation(earlier), Actor::Workgroup(earlier / self.size)];
        let mut pending = [*head, 0];
        loop {
            let new = pending.into_iter().filter(|&event| event != 0 && search.met.insert(event));
            search.frontier.extend(new.map(|event| (self.events[event as usize].time, event)));
            if actors.iter().any(|actor| search.covered.get(actor).is_some_and(|&covered| covered >= time)) {
                return true;
            }
            let Some(&(_, latest)) = search.frontier.peek().filter(|&&(latest, _)| latest >= time) else {
                return false;
            };
            search.frontier.pop();
            let event = self.events[latest as usize];
            if let Some(actor) = event.actor {
                search
                    .covered
                    .entry(actor)
                    .and_modify(|covered| *covered = event.time.max(*covered))
                    .or_insert(event.time);
            }
            pending = event.parents;
        }
    }

    fn add(&mut self, time: u32, actor: Option<Actor>, parents: [EventId; 2]) -> EventId {
        let time = parents.iter().map(|&parent| self.events[parent as usize].time).fold(time, u32::max);
        self.events.push(Event { time, actor, parents });
        self.events.len() as EventId - 1
    }

    fn join(&mut self, one: EventId, other: EventId) -> EventId {
        if one == 0 || other == 0 || one == other { one.max(other) } else { self.add(0, None, [one, other]) }
    }

    /// Later accesses have a later time than this returns.
    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now - 1
    }

    fn fence_here(&mut self, invocation: u32, channel: Channel) -> Fence {
        let (time, last_barrier) = (self.tick(), self.last_barrier[channel as usize]);
        Fence { time, head: self.view(invocation, channel).head, last_barrier }
    }

    /// An event for all that happens before a fence of an invocation.
    fn publish(&mut self, invocation: u32, fence: Fence) -> EventId {
        let workgroup = match fence.last_barrier {
            0 => 0,
            time => self.add(time, Some(Actor::Workgroup(self.workgroup)), [0; 2]),
        };
        self.add(fence.time, Some(Actor::Invocation(invocation)), [fence.head, workgroup])
    }

    pub fn fence(&mut self, invocation: u32, semantics: Semantics) {
        for channel in CHANNELS {
            if semantics.orders(MemorySemantics::ACQUIRE, channel) {
                let view = self.view(invocation, channel);
                let (head, observed) = (view.head, std::mem::take(&mut view.observed));
                self.view(invocation, channel).head = self.join(head, observed);
            }
            if semantics.orders(MemorySemantics::RELEASE, channel) {
                let fence = self.fence_here(invocation, channel);
                self.view(invocation, channel).fences[..=usize::from(semantics.is_wide)].fill(fence);
            }
        }
    }

    /// The reading half of an atomic operation.
    pub fn atomic_read(&mut self, invocation: u32, address: u64, semantics: Semantics) {
        let Some(&Released { workgroup, events }) = self.released.get(&address) else { return };
        for channel in CHANNELS {
            let [narrow, wide] = events[channel as usize];
            let narrow = if workgroup == self.workgroup { narrow } else { 0 };
            let wide = if semantics.is_wide || workgroup == self.workgroup { wide } else { 0 };
            let acquires = semantics.orders(MemorySemantics::ACQUIRE, channel);
            let view = self.view(invocation, channel);
            // A loop that waits reads the same again and again.
            let latest = 2 * narrow.max(wide) + u32::from(acquires);
            if std::mem::replace(&mut view.last_observed, latest) == latest {
                continue;
            }
            let known = if acquires { view.head } else { view.observed };
            let released = self.join(narrow, wide);
            let (joined, view) = (self.join(known, released), self.view(invocation, channel));
            *(if acquires { &mut view.head } else { &mut view.observed }) = joined;
        }
    }

    /// The writing half. One that also reads passes on what earlier ones have released.
    pub fn atomic_write(&mut self, invocation: u32, address: u64, semantics: Semantics, also_reads: bool) {
        let old = self.released.get(&address).copied();
        let mut released = old.filter(|_| also_reads).unwrap_or_default();
        if std::mem::replace(&mut released.workgroup, self.workgroup) != self.workgroup {
            released.events.iter_mut().for_each(|[narrow, _]| *narrow = 0);
        }
        for channel in CHANNELS {
            let mut fences = self.view(invocation, channel).fences;
            if semantics.orders(MemorySemantics::RELEASE, channel) {
                fences = [self.fence_here(invocation, channel); 2];
            }
            // A fence that reaches all invocations makes one for the workgroup needless, unless that is later.
            let wide = if semantics.is_wide { fences[1] } else { Fence::default() };
            let narrow = if fences[0].time > wide.time { fences[0] } else { Fence::default() };
            for (scope, fence) in [narrow, wide].into_iter().enumerate().filter(|(_, fence)| fence.time > 0) {
                let event = self.publish(invocation, fence);
                let slot = &mut released.events[channel as usize][scope];
                *slot = self.join(*slot, event);
            }
        }
        if old.is_some() || released.events != [[0; 2]; 2] {
            self.released.insert(address, released);
        }
    }

    /// The invocations have all come to one barrier, and made its fence.
    pub fn meet(&mut self, invocations: &[u32]) {
        for channel in CHANNELS {
            let last_barrier = self.last_barrier[channel as usize];
            let is_fenced = |views: &[View; 2]| {
                let view = &views[channel as usize];
                view.last_access <= view.fences[0].time.max(last_barrier)
            };
            let orders_all = invocations.len() == self.views.len() && self.views.iter().all(is_fenced);
            let (mut joined, mut previous) = (0, 0);
            for &invocation in invocations {
                let View { head, fences: [fence, _], .. } = *self.view(invocation, channel);
                if std::mem::replace(&mut previous, head) != head {
                    joined = self.join(joined, head);
                }
                if !orders_all && fence.time > last_barrier {
                    let event = self.publish(invocation, fence);
                    joined = self.join(joined, event);
                }
            }
            invocations.iter().for_each(|&invocation| self.view(invocation, channel).head = joined);
            if orders_all {
                self.last_barrier[channel as usize] = self.tick();
            }
        }
    }
}
