//go:build linux

package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/seqline/seqline/bench/internal/load"
	"github.com/seqline/seqline/bench/internal/pace"
	"github.com/seqline/seqline/event"
)

// stream is one answer on one server.
type stream struct {
	load.Stream
	id string
	// asked gets a signal when the model has the request. It is nil where there is no model.
	asked chan struct{}
}

// server is a contender that has been started.
type server struct {
	processes []*process
	// open readies a stream for its first token, and returns the request that reads it from its start.
	open func(*stream) *http.Request
	// produce is told of streams that have begun, unless the model is their producer.
	produce func([]pace.Order)
}

type contender struct {
	name, title string
	// guess is where the first search for its most streams begins.
	guess int
	start func(*lab) server
}

var (
	wholeJob = contender{"seqline", "Seqline", 1000, func(l *lab) server {
		p := l.serve()
		return l.withModel(p, p)
	}}
	slowDisk = contender{"slow-sync", "Seqline, 5 ms more a sync", 1000, func(l *lab) server {
		p := l.start(nil, l.program("bench/embedded"), "-data", l.folder(), "-base-url", l.model.URL, "-sync-delay", "5ms")
		return l.withModel(p, p)
	}}
	// oneNode is wholeJob once more, measured in turns with twoNodes.
	oneNode  = contender{"sqlite", wholeJob.title, 1100, wholeJob.start}
	twoNodes = contender{"postgres", "Seqline, two nodes on PostgreSQL", 600, func(l *lab) server {
		db := l.database()
		return l.withModel(l.serve("--db", db), l.serve("--db", db))
	}}
	aiSDK = contender{"ai-sdk", "AI SDK + resumable-stream", 60, startAISDK}

	logAlone = contender{"log", "Seqline's log", 1250, func(l *lab) server {
		p := l.start(nil, l.program("bench/embedded"), "-data", l.folder())
		return inProcess(p, func(s *stream) *http.Request { return prompted(p, p, s, "Go.") })
	}}
	bare = contender{"bare", "Bare net/http", 1750, func(l *lab) server {
		p := l.start(nil, l.program("bench/peers/bare"))
		return inProcess(p, func(s *stream) *http.Request { return p.request("GET", "/streams/"+s.id, nil) })
	}}
	centrifuge = contender{"centrifuge", "centrifuge", 600, func(l *lab) server {
		p := l.start(nil, l.program("bench/peers/centrifuge"))
		return inProcess(p, func(s *stream) *http.Request {
			connect := fmt.Sprintf(`{"id":1,"connect":{"subs":{%q:{"recover":true}}}}`, s.id)
			return p.request("GET", "/sse?cf_connect="+url.QueryEscape(connect), nil)
		})
	}}
	durableStreams = contender{"durable-streams", "Durable Streams", 20, startDurableStreams}
)

// chosen returns those of the contenders that -servers leaves.
func chosen(all ...contender) []contender {
	return slices.DeleteFunc(all, func(c contender) bool {
		return *only != "" && !slices.Contains(strings.Split(*only, ","), c.name)
	})
}

// script returns the prompt that the model answers with the stream.
func (l *lab) script(s *stream) string {
	s.asked = make(chan struct{}, 8)
	return l.model.Script(func(r *load.Reply) {
		r.Pace(&s.Stream)
		s.asked <- struct{}{}
	})
}

func prompted(writer, reader *process, s *stream, prompt string) *http.Request {
	created := writer.create()
	created.prompt(prompt)
	s.id = created.id
	return reader.request("GET", created.path("/events"), nil)
}

func (l *lab) withModel(writer, reader *process) server {
	return server{
		processes: slices.Compact([]*process{writer, reader}),
		open:      func(s *stream) *http.Request { return prompted(writer, reader, s, l.script(s)) },
	}
}

func inProcess(p *process, open func(*stream) *http.Request) server {
	return server{[]*process{p}, open, func(orders []pace.Order) { p.call("POST", "/produce", orders) }}
}

func chatMessage(id, text string) object {
	message := object{"id": event.NewID("msg"), "role": "user", "parts": []object{{"type": "text", "text": text}}}
	return object{"id": id, "trigger": "submit-message", "messages": []object{message}}
}

func startAISDK(l *lab) server {
	port := freePort()
	redis := l.start(nil, redisServer(), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", l.folder())
	p := l.start([]string{"REDIS_URL=redis://127.0.0.1:" + port}, "node", nodePeer("ai-sdk.js"), l.model.URL)
	return server{
		processes: []*process{p, redis},
		open:      func(s *stream) *http.Request { return p.request("POST", "/api/chat", chatMessage(s.id, l.script(s))) },
	}
}

func startDurableStreams(l *lab) server {
	p := l.start(nil, "node", nodePeer("durable-streams.js"), l.folder())
	// Like its own client, a producer has one request in flight, with all that has become due meanwhile.
	post := func(o pace.Order) error {
		var batch []object
		return o.Produce(func(i int, text string) error {
			batch = append(batch, object{"type": event.TypeAssistantDelta, "time": time.Now().UnixMilli(), "text": text})
			if i+1 < o.Tokens && time.Now().After(o.Due(i+1)) {
				return nil
			}
			defer func() { batch = nil }()
			return attempt(func() { p.call("POST", "/"+o.Stream, batch) })
		})
	}
	return server{
		processes: []*process{p},
		open: func(s *stream) *http.Request {
			p.call("PUT", "/"+s.id, nil)
			return p.request("GET", "/"+s.id+"?offset=-1&live=sse", nil)
		},
		produce: func(orders []pace.Order) {
			for _, o := range orders {
				go post(o) //nolint:errcheck // its reader reports what did not arrive
			}
		},
	}
}

// trial is some streams at once on one server.
type trial struct {
	streams, readersEach, tokens int
	interval                     time.Duration
	// stagger is the time over which the streams begin.
	stagger time.Duration
	// during, if set, runs while they do.
	during func()
}

type outcome struct {
	latencies *load.Latencies
	complete  bool
	// elapsed runs from the first token's due time to the last one's arrival.
	elapsed time.Duration
	// cpu is the server's, in µs a token, with starting and ending the runs.
	cpu     float64
	follows []*http.Request
}

func (o outcome) p99() float64 { return ms(o.latencies.Quantile(0.99)) }

func (s server) cpu() (total time.Duration) {
	for _, p := range s.processes {
		total += p.cpu()
	}
	return total
}

func (s server) run(t trial) outcome {
	readers := must(load.NewReaders())
	defer readers.Close()
	streams, following := make([]*stream, t.streams), make([]*load.Reader, t.streams*t.readersEach)
	o, before := outcome{complete: true, follows: make([]*http.Request, t.streams)}, s.cpu()
	parallel(t.streams, 64, func(i int) {
		st := &stream{Stream: load.Stream{Tokens: t.tokens, Interval: t.interval}, id: event.NewID("ses")}
		streams[i], o.follows[i] = st, s.open(st)
		for j := range t.readersEach {
			following[i*t.readersEach+j] = must(readers.Follow(o.follows[i], &st.Stream))
		}
		if st.asked != nil {
			await("a request to the model", st.asked)
		}
	})

	start := time.Now().Add(200 * time.Millisecond)
	orders := make([]pace.Order, t.streams)
	for i, st := range streams {
		st.Begin(start.Add(t.stagger * time.Duration(i) / time.Duration(t.streams)))
		orders[i] = pace.Order{Stream: st.id, Tokens: st.Tokens, Start: st.Start(), Interval: st.Interval}
	}
	if s.produce != nil {
		s.produce(orders)
	}
	patience := time.Second
	if t.interval == 0 {
		patience = time.Minute
	}
	defer time.AfterFunc(time.Until(orders[t.streams-1].Due(t.tokens))+patience, readers.Close).Stop()
	if t.during != nil {
		t.during()
	}
	for _, r := range following {
		if err := r.Wait(); errors.Is(err, load.ErrLate) {
			o.complete = false
		} else {
			check(err)
		}
		o.elapsed = max(o.elapsed, r.Last.Sub(start))
	}
	time.Sleep(200 * time.Millisecond) // for the ends of the runs
	o.latencies, o.cpu = readers.Take(), 1000*ms(s.cpu()-before)/float64(t.streams*t.tokens)
	return o
}

// whole is run for a trial that means nothing unless every token arrives.
func (s server) whole(t trial) outcome {
	o := s.run(t)
	if !o.complete {
		check(load.ErrLate)
	}
	return o
}
