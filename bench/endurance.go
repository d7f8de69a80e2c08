//go:build linux

package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/seqline/seqline/bench/internal/load"
)

var (
	stallJobs    = []string{"nothing", "import", "export", "fork", "delete"}
	stallColumns = []string{"SQLite: job, ms", "SQLite: p99, ms", "SQLite: worst, ms", "PostgreSQL: job, ms", "PostgreSQL: p99, ms", "PostgreSQL: worst, ms"}
	holdPeriods  = []string{"first fifth", "second fifth", "third fifth", "fourth fifth", "last fifth"}
	holdColumns  = []string{"Memory, MB", "Goroutines", "Journal, MB", "WAL, MB"}
)

// crowd keeps streams going on a server until stop is closed, and checks every answer.
// Each session has five answers, and then gives way to a new one.
func (l *lab) crowd(p *process, readers *load.Readers, streams int, answer time.Duration, stop <-chan struct{}) <-chan error {
	ended := make(chan error, 1)
	one := func(i int) {
		// First answers differ in length, so that runs begin and end evenly.
		tokens := 1 + int(answer/tokenInterval)*i/streams
		var s session
		for turn := 0; ; turn, tokens = turn+1, int(answer/tokenInterval) {
			select {
			case <-stop:
				return
			default:
			}
			if turn%5 == 0 {
				s = p.create()
			}
			st := &stream{Stream: load.Stream{Tokens: tokens, Interval: tokenInterval}}
			accepted := s.prompt(l.script(st))
			// The answer before repeats its text when it ends, so this reader starts after that.
			await("a request to the model", st.asked)
			after := max(accepted.After, s.head())
			reader := must(readers.Follow(p.request("GET", s.path(fmt.Sprint("/events?after=", after)), nil), &st.Stream))
			st.Begin(time.Now())
			check(reader.Wait())
		}
	}
	go func() { ended <- attempt(func() { parallel(streams, streams, one) }) }()
	return ended
}

// stall times 200 live streams while a session of 250,000 events is moved about.
func stall(l *lab) {
	large := conversation(500, 500, 10)
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		l.reset()
		p := l.serve()
		if name == "PostgreSQL" {
			p = l.serve("--db", l.database())
		}
		readers, stop := must(load.NewReaders()), make(chan struct{})
		l.cleanups = append(l.cleanups, readers.Close)
		ended := l.crowd(p, readers, 200, 4*time.Second, stop)
		time.Sleep(time.Second)
		var s, copied session
		jobs := map[string]func(){
			"nothing": func() { time.Sleep(time.Second) },
			"import":  func() { s = p.load(large) },
			"export": func() {
				file := s.open("GET", s.path("/export"), nil)
				defer file.Close()
				must(io.Copy(io.Discard, file))
			},
			"fork":   func() { copied = p.sessionOf(s.do("POST", "/fork", object{})) },
			"delete": func() { copied.do("DELETE", "", nil) },
		}
		l.repeatAll(func(note func(string, float64)) {
			for _, job := range stallJobs {
				readers.Take()
				figure := "stall/" + job + "/" + name
				note(figure+": job, ms", timed(jobs[job]))
				time.Sleep(300 * time.Millisecond) // for the tokens that it held up
				latencies := readers.Take()
				note(figure+": p99, ms", ms(latencies.Quantile(0.99)))
				note(figure+": worst, ms", ms(latencies.Quantile(1)))
			}
		})
		close(stop)
		check(await("the streams to end", ended))
	}
}

var goroutines = regexp.MustCompile(`(?m)^go_goroutine\w*(?:\{.*\})? (\d+)`)

func hold(l *lab) {
	dir := l.folder()
	metrics := "127.0.0.1:" + freePort()
	p := l.serve("--data", dir, "--metrics-addr", metrics)
	l.record("hold/started", samples{p.memory("VmRSS")})
	rest := func(figure string, wait time.Duration) {
		time.Sleep(wait)
		l.record(figure, samples{p.memory("VmRSS")})
		l.record(figure+"-private", samples{p.memory("RssAnon")})
	}
	rest("hold/fresh", 5*time.Second)
	readers, stop := must(load.NewReaders()), make(chan struct{})
	defer readers.Close()
	ended := l.crowd(p, readers, 500, 20*time.Second, stop)
	for _, period := range holdPeriods {
		most := make([]float64, len(holdColumns))
		for end := time.Now().Add(*holdFor / time.Duration(len(holdPeriods))); time.Now().Before(end); {
			time.Sleep(2 * time.Second)
			count := goroutines.FindSubmatch(api("http://"+metrics).call("GET", "/metrics", nil))
			if count == nil {
				fail("/metrics does not count goroutines")
			}
			for i, value := range []float64{
				p.memory("VmRSS"), must(strconv.ParseFloat(string(count[1]), 64)),
				inspect(dir, `SELECT total(length(data)) FROM journal`) / 1e6,
				float64(must(os.Stat(filepath.Join(dir, "seqline.db-wal"))).Size()) / 1e6,
			} {
				most[i] = max(most[i], value)
			}
		}
		for i, column := range holdColumns {
			l.record("hold/"+period+"/"+column, samples{most[i]})
		}
	}
	close(stop)
	check(await("the streams to end", ended))
	latencies := readers.Take()
	log.Printf("%d tokens arrived", latencies.Count)
	l.record("hold/p99", samples{ms(latencies.Quantile(0.99))})
	l.record("hold/peak", samples{p.memory("VmHWM")})
	rest("hold/connected", 30*time.Second)
	// By then the server has closed any connections that the crowd left open.
	rest("hold/after", 2*time.Minute)
	for _, figure := range []string{"hold/cold", "hold/warm"} {
		st := &stream{Stream: load.Stream{Tokens: 1}}
		l.record(figure, samples{timed(func() {
			p.create().prompt(l.script(st))
			await("a request to the model", st.asked)
		})})
	}
}
