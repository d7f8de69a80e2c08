package main

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// returnMemory keeps less garbage than Go would, and gives memory back to the system once start-up or a busy
// spell has ended. Go collects only as it allocates, so a server that has gone quiet would keep its peak for minutes.
// This acts on the whole process, which is why the library leaves it to the binary.
func returnMemory(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
	}
	watch := lulls{last: currentUse(), due: true}
	for wait := time.Second; ; wait = 10 * time.Second {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		if !watch.worthReturning(currentUse()) {
			continue
		}
		// Pooled buffers outlive one collection.
		runtime.GC()
		debug.FreeOSMemory()
		if err := releaseProgram(); err != nil {
			slog.Debug("the program's pages stay in memory", "error", err)
		}
	}
}

// use is what the process has allocated since its start, and the goroutines that it has now.
type use struct {
	allocated  uint64
	goroutines int
}

func currentUse() use {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	return use{allocated[0].Value.Uint64(), runtime.NumGoroutine()}
}

// lulls finds the quiet moments at which there is memory to give back.
type lulls struct {
	last use
	// returned has the allocations up to the last return, and the most goroutines since.
	returned use
	due      bool
}

func (l *lulls) worthReturning(now use) bool {
	const quietBytes, busyBytes, manyGoroutines = 1 << 20, 4 << 20, 100
	quiet := now.allocated-l.last.allocated < quietBytes
	l.last, l.returned.goroutines = now, max(l.returned.goroutines, now.goroutines)
	// Connections that time out leave their stacks and buffers behind, and allocate nothing.
	l.due = l.due || now.allocated-l.returned.allocated > busyBytes || l.returned.goroutines-now.goroutines > manyGoroutines
	if !quiet || !l.due {
		return false
	}
	l.returned, l.due = now, false
	return true
}
