//! Joins the requests of all calls into dispatches, and shares the results out.
//!
//! It has no task of its own. Every waiting call is woken when a dispatch can go on, and whichever
//! is polled first moves it along, so a call that is dropped or left unpolled holds up no other.

use super::dispatcher::{DEPTH, Dispatcher, Gathered};
use crate::pipeline::part::{Part, Values};
use crate::{Error, Fault, Result, lock};
use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::{iter, mem};

/// Parts that stand for a request's items one to one. Dropping it withdraws the request.
pub(super) type Reply = oneshot::Receiver<Vec<Part>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Caller(u64);

pub(super) struct Gatherer {
    dispatcher: Arc<dyn Dispatcher>,
    limit: usize,
    state: Mutex<State>,
    waiters: Arc<Waiters>,
    callers: AtomicU64,
}

#[derive(Default)]
struct State {
    requests: VecDeque<(Values, Claim)>,
    requested_items: usize,
    /// The dispatches that no thread is polling just now.
    parked: Vec<Flight>,
    /// Those, and the others.
    in_flight: usize,
}

/// A request's share of a dispatch.
struct Claim {
    len: usize,
    /// The number of its first item within its call.
    first: usize,
    reply: oneshot::Sender<Vec<Part>>,
}

struct Flight {
    work: BoxFuture<'static, Result<Vec<Part>>>,
    claims: Vec<Claim>,
    /// The claims before this one have been withdrawn.
    first_live: usize,
    signal: Arc<Signal>,
}

#[derive(Default)]
struct Waiters(Mutex<BTreeMap<Caller, Waker>>);

struct Signal {
    is_due: AtomicBool,
    waiters: Arc<Waiters>,
}

impl Gatherer {
    pub fn new(dispatcher: Arc<dyn Dispatcher>, limit: usize) -> Self {
        let (state, waiters, callers) = Default::default();
        Self { dispatcher, limit, state, waiters, callers }
    }

    /// The most items in a request or a dispatch.
    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn caller(&self) -> Caller {
        Caller(self.callers.fetch_add(1, SeqCst))
    }

    pub fn request(&self, values: Values, first: usize) -> Reply {
        let ((reply, receiver), len) = (oneshot::channel(), values.len());
        let mut state = lock(&self.state);
        state.requested_items += len;
        state.requests.push_back((values, Claim { len, first, reply }));
        receiver
    }

    /// Starts and moves along all that can be. Without `takes_any` it starts only full dispatches.
    pub fn drive(&self, caller: Caller, waker: &Waker, takes_any: bool) {
        lock(&self.waiters.0).insert(caller, waker.clone());
        let due = |flight: &mut Flight| flight.signal.is_due.load(SeqCst);
        let flights: Vec<_> = lock(&self.state).parked.extract_if(.., due).collect();
        flights.into_iter().for_each(|flight| self.fly(flight));
        for _ in 0..DEPTH {
            let Some(flight) = self.start(takes_any) else { break };
            self.fly(flight);
        }
    }

    /// Stops the work that only this caller wanted, if it has dropped any replies.
    pub fn leave(&self, caller: Caller, has_abandoned: bool) {
        lock(&self.waiters.0).remove(&caller);
        if !has_abandoned {
            return;
        }
        let mut state = lock(&self.state);
        let withdrawn: Vec<_> = iter::from_fn(|| state.pop_if(Claim::is_withdrawn)).collect();
        let unwanted: Vec<_> = state.parked.extract_if(.., Flight::is_unwanted).collect();
        drop((state, withdrawn));
        unwanted.into_iter().for_each(|flight| self.end(|| drop(flight)));
    }

    fn start(&self, takes_any: bool) -> Option<Flight> {
        let mut state = lock(&self.state);
        // The last place is kept for a full dispatch, so that small requests pile up behind two.
        let places = match state.requested_items >= self.limit {
            true => DEPTH,
            false if takes_any => DEPTH - 1,
            false => 0,
        };
        if state.in_flight >= places {
            return None;
        }
        let (mut live, mut withdrawn, mut room) = (Vec::new(), Vec::new(), self.limit);
        while let Some(request) = state.pop_if(|claim| claim.len <= room) {
            if request.1.is_withdrawn() {
                withdrawn.push(request);
            } else {
                room -= request.1.len;
                live.push(request);
            }
        }
        state.in_flight += usize::from(!live.is_empty());
        // Dropping items runs users' code.
        drop((state, withdrawn));
        let (values, claims): (Vec<_>, _) = live.into_iter().unzip();
        let mut values = values.into_iter();
        let items = Gathered(values.next()?, values.collect());
        let signal = Signal { is_due: false.into(), waiters: Arc::clone(&self.waiters) };
        let work = Arc::clone(&self.dispatcher).dispatch(items);
        Some(Flight { work, claims, first_live: 0, signal: Arc::new(signal) })
    }

    fn fly(&self, mut flight: Flight) {
        let signal = Arc::clone(&flight.signal);
        signal.is_due.store(false, SeqCst);
        let waker = Waker::from(Arc::clone(&signal));
        if let Poll::Ready(result) = flight.work.poll_unpin(&mut Context::from_waker(&waker)) {
            return self.end(|| share_out(result, flight.claims));
        }
        let mut state = lock(&self.state);
        if flight.is_unwanted() {
            drop(state);
            return self.end(|| drop(flight));
        }
        state.parked.push(flight);
        drop(state);
        // Whoever was woken meanwhile did not find it parked.
        if signal.is_due.load(SeqCst) {
            self.waiters.wake_all();
        }
    }

    /// Frees a dispatch's place.
    fn end(&self, finish: impl FnOnce()) {
        lock(&self.state).in_flight -= 1;
        finish();
        self.waiters.wake_all();
    }
}

impl State {
    fn pop_if(&mut self, accept: impl FnOnce(&Claim) -> bool) -> Option<(Values, Claim)> {
        let (_, claim) = self.requests.front().filter(|(_, claim)| accept(claim))?;
        self.requested_items -= claim.len;
        self.requests.pop_front()
    }
}

impl Claim {
    fn is_withdrawn(&self) -> bool {
        self.reply.is_canceled()
    }
}

impl Flight {
    fn is_unwanted(&mut self) -> bool {
        let rest = &self.claims[self.first_live..];
        self.first_live += rest.iter().take_while(|claim| claim.is_withdrawn()).count();
        self.first_live == self.claims.len()
    }
}

impl Waiters {
    fn wake_all(&self) {
        let wakers = mem::take(&mut *lock(&self.0));
        wakers.into_values().for_each(Waker::wake);
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.is_due.store(true, SeqCst);
        self.waiters.wake_all();
    }
}

/// It cuts from the end, so that no item is moved twice.
fn share_out(mut result: Result<Vec<Part>>, claims: Vec<Claim>) {
    let mut shares = Vec::with_capacity(claims.len());
    for Claim { len, first, reply } in claims.into_iter().rev() {
        let share = match &mut result {
            Ok(parts) => take_last(parts, len, first),
            Err(error) => (0..len).map(|_| Part::Failure(error.clone())).collect(),
        };
        shares.push((reply, share));
    }
    for (reply, share) in shares.into_iter().rev() {
        // A caller that has left wants nothing.
        drop(reply.send(share));
    }
}

/// Takes the parts of the last `len` items, and numbers their faults from `first`.
fn take_last(parts: &mut Vec<Part>, mut len: usize, first: usize) -> Vec<Part> {
    let mut taken = Vec::new();
    while len > 0
        && let Some(mut part) = parts.pop()
    {
        match &mut part {
            Part::Values(values) if values.len() > len => {
                taken.push(Part::Values(values.split_off(values.len() - len)));
                parts.push(part);
                break;
            }
            Part::Failure(Error::Fault(fault)) => {
                let index = first.wrapping_add(len - 1);
                *fault = Fault::new(fault.message(), fault.file(), fault.line(), index);
            }
            _ => {}
        }
        len -= part.len();
        taken.push(part);
    }
    taken.reverse();
    taken
}
