//go:build linux

package main

import (
	"log"
	"net/http"
	"time"

	"github.com/seqline/seqline/bench/internal/load"
	"github.com/seqline/seqline/event"
)

const (
	tokenInterval = 20 * time.Millisecond
	// limitMs is the p99 under which a server carries its streams.
	limitMs = 100
	// equalLoad is a number of streams that every server of row 1 carries.
	equalLoad = 30
)

func paced(streams int, length time.Duration) trial {
	return trial{streams: streams, readersEach: 1, tokens: int(length / tokenInterval), interval: tokenInterval, stagger: time.Second}
}

// warm starts a contender on an idle machine, and lets it compile and allocate what it needs.
func (l *lab) warm(c contender) server {
	l.reset()
	s := c.start(l)
	s.run(paced(min(c.guess, 100), time.Second))
	return s
}

// compare measures a figure on each of the servers whose producers are in their process.
func (l *lab) compare(figure string, measure func(server) float64) {
	for _, c := range chosen(logAlone, centrifuge, bare) {
		s := l.warm(c)
		l.repeat(figure+"/"+c.name, func() float64 { return measure(s) })
	}
}

func unpaced(l *lab) {
	l.compare("events", func(s server) float64 {
		o := s.whole(trial{streams: 100, readersEach: 1, tokens: 20_000})
		log.Printf("%.2f µs of CPU an event", o.cpu)
		return float64(o.latencies.Count) / o.elapsed.Seconds()
	})
}

func catchUp(l *lab) {
	const events = 100_000
	l.compare("catch-up", func(s server) float64 {
		follow := s.whole(trial{streams: 1, readersEach: 1, tokens: events}).follows[0]
		time.Sleep(time.Second) // Seqline then reads from its segments, not from memory
		readers := must(load.NewReaders())
		defer readers.Close()
		defer time.AfterFunc(time.Minute, readers.Close).Stop()
		return timed(func() { check(must(readers.Follow(follow, &load.Stream{Tokens: events})).Wait()) })
	})
}

func fanOut(l *lab) {
	l.compare("fan-out", func(s server) float64 {
		t := paced(1, *length)
		t.readersEach = 1000
		return s.whole(t).p99()
	})
}

// idleConnections gives each connection a stream of its own, and each round a fresh process.
func idleConnections(l *lab) {
	const count, warmUp = 4000, 500
	idleSeqline := contender{name: wholeJob.name, start: func(l *lab) server {
		p := l.serve()
		return server{processes: []*process{p}, open: func(*stream) *http.Request { return p.request("GET", p.create().path("/events"), nil) }}
	}}
	for _, c := range chosen(idleSeqline, centrifuge, bare, durableStreams) {
		l.repeat("connection/"+c.name, func() float64 {
			l.reset()
			s, follows := c.start(l), make([]*http.Request, warmUp+count)
			parallel(len(follows), 16, func(i int) { follows[i] = s.open(&stream{id: event.NewID("ses")}) })
			readers := must(load.NewReaders())
			defer readers.Close()
			connect := func(follows []*http.Request) float64 {
				parallel(len(follows), 4, func(i int) { must(readers.Follow(follows[i], &load.Stream{Tokens: 1})) })
				time.Sleep(300 * time.Millisecond)
				return s.processes[0].memory("VmRSS")
			}
			before := connect(follows[:warmUp])
			return (connect(follows[warmUp:]) - before) * 1000 / count
		})
	}
}
