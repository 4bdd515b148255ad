# A timer interrupts threads as they compute, and its handler counts.
import _signal
import _thread

ticks = 0
totals = {}


def tick(number, frame):
    global ticks
    ticks += 1


def work(seed, done):
    totals[seed] = sum((i * seed % 1009) ** 0.5 for i in range(60000))
    done.release()


_signal.signal(_signal.SIGALRM, tick)
_signal.setitimer(_signal.ITIMER_REAL, 0.001, 0.001)
locks = [_thread.allocate_lock() for _ in range(4)]
for seed, lock in enumerate(locks, 2):
    lock.acquire()
    _thread.start_new_thread(work, (seed, lock))
for lock in locks:
    lock.acquire()
_signal.setitimer(_signal.ITIMER_REAL, 0)
print(sorted(totals.items()), ticks > 0)
