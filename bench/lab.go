//go:build linux

package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/seqline/seqline/bench/internal/load"
	"github.com/seqline/seqline/internal/pgtest"
)

var token = rand.Text()

// lab is what one row works with, and takes down afterwards.
type lab struct {
	*results
	dir      string
	model    *load.Model
	postgres *pgtest.Server
	cleanups []func()
}

func newLab(dir string, r *results) *lab { return &lab{results: r, dir: dir, model: load.NewModel()} }

func (l *lab) close() {
	l.reset()
	l.model.Close()
	if l.postgres != nil {
		_ = l.postgres.Close()
	}
}

// reset ends the processes and removes the folders so far.
func (l *lab) reset() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
	l.cleanups = nil
	web.CloseIdleConnections()
}

func (l *lab) folder() string {
	dir := must(os.MkdirTemp(l.dir, "run-"))
	l.cleanups = append(l.cleanups, func() { _ = os.RemoveAll(dir) })
	return dir
}

func (l *lab) database() string {
	if l.postgres == nil {
		l.postgres = must(pgtest.Start())
		fillWAL(l.database())
	}
	return must(l.postgres.CreateDatabase(context.Background()))
}

// fillWAL gives a new PostgreSQL the gigabyte of WAL files that a busy one reuses. Until it has them,
// a commit stops for tens of milliseconds after every 16 MB, to create the next.
func fillWAL(url string) {
	ctx := context.Background()
	conn := must(pgx.Connect(ctx, url))
	defer conn.Close(ctx)
	must(conn.Exec(ctx, `SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal() FROM generate_series(1, 64)`))
	must(conn.Exec(ctx, `CHECKPOINT`))
}

var built = map[string]bool{}

// program builds the Go program in a folder, once.
func (l *lab) program(source string) string {
	path := filepath.Join(l.dir, "bin", filepath.Base(source))
	if !built[path] {
		output("go", "build", "-C", source, "-buildvcs=false", "-o", path, ".")
		built[path] = true
	}
	return path
}

// nodePeer installs the peers that run on Node if they are missing, and returns a script's path.
func nodePeer(script string) string {
	const dir = "bench/peers/node"
	if _, err := os.Stat(dir + "/node_modules"); err != nil {
		output("npm", "ci", "--prefix", dir)
	}
	return filepath.Join(dir, script)
}

func redisServer() string {
	if _, err := exec.LookPath("redis-server"); err != nil {
		log.Print("installing redis-server with apt-get; if that fails, install it yourself")
		output("apt-get", "install", "--yes", "redis-server")
	}
	return "redis-server"
}

// freePort is for a program that cannot choose one and tell which.
func freePort() string {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	defer free.Close()
	return strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
}

func output(name string, args ...string) string {
	command := exec.Command(name, args...)
	command.Env = append(os.Environ(), "SEQLINE_TOKEN="+token)
	out, err := command.CombinedOutput()
	if err != nil {
		fail("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
	return string(out)
}

// process is a server, which ends with the lab or with this program.
type process struct {
	api
	command *exec.Cmd
}

var ready = regexp.MustCompile(`http://127\.0\.0\.1:\d+|Ready to accept`)

// start returns once the program has printed its address.
func (l *lab) start(env []string, name string, args ...string) *process {
	p := &process{command: exec.Command(name, args...)}
	p.command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "SEQLINE_TOKEN=" + token, "NODE_ENV=production"}, env...)
	p.command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	p.command.Stderr = os.Stderr
	out := must(p.command.StdoutPipe())
	check(p.command.Start())
	l.cleanups = append(l.cleanups, p.kill)
	for lines := bufio.NewScanner(out); p.api == ""; p.api = api(ready.Find(lines.Bytes())) {
		if !lines.Scan() {
			fail("%s ended before it was ready", name)
		}
	}
	go io.Copy(io.Discard, out) //nolint:errcheck // it only keeps the pipe from filling
	return p
}

// serve starts the binary with its default settings, and the mock as its model.
func (l *lab) serve(args ...string) *process {
	for flag, value := range map[string]string{"--data": l.folder(), "--workspace": l.folder(), "--model": "compat/mock"} {
		if !slices.Contains(args, flag) {
			args = append(slices.Clip(args), flag, value)
		}
	}
	return l.start(nil, l.program("cmd/seqline"), append([]string{"serve", "--addr", "127.0.0.1:0", "--base-url", l.model.URL}, args...)...)
}

func (p *process) kill() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}

func (p *process) proc(file string) string {
	return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.command.Process.Pid, file))))
}

// cpu returns the time used so far, by the program and by the kernel for it.
func (p *process) cpu() time.Duration {
	_, stat, _ := strings.Cut(p.proc("stat"), ") ")
	fields := strings.Fields(stat)
	return time.Duration(must(strconv.Atoi(fields[11]))+must(strconv.Atoi(fields[12]))) * 10 * time.Millisecond
}

// memory returns a line of the process's status, such as VmRSS, in MB.
func (p *process) memory(name string) float64 {
	_, status, _ := strings.Cut(p.proc("status"), name+":")
	return must(strconv.ParseFloat(strings.Fields(status)[0], 64)) * 1024 / 1e6
}
