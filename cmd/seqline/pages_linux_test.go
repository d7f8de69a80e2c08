package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestAnIdleServerLetsGoOfItsFileAndStillAnswers(t *testing.T) {
	sh := newConsole(t).with("SEQLINE_TOKEN=my-own-token")
	server, address := sh.serve()
	status := func(name string) (size int) {
		_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", server.cmd.Process.Pid)))), name+":")
		must(fmt.Sscan(rest, &size))
		return size
	}
	for status("VmRSS") > status("VmHWM")*2/3 {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-server.ended:
			t.Fatalf("the server ended with its memory still held:\n%s", &server.stderr)
		}
	}
	if answer := sh.run(0, "run", "--url", "http://"+address, "hello").stdout.String(); answer == "" {
		t.Error("no answer")
	}
}

func TestReleasingAFileLosesNothingThatWasChangedInMemory(t *testing.T) {
	content := bytes.Repeat([]byte("a"), 1<<18)
	open := func(name string) *os.File {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		file := must(os.Open(path))
		t.Cleanup(func() { file.Close() })
		return file
	}
	load := func(file *os.File, protection int) []byte {
		view := must(unix.Mmap(int(file.Fd()), 0, len(content), protection, unix.MAP_PRIVATE|unix.MAP_POPULATE))
		t.Cleanup(func() { _ = unix.Munmap(view) })
		return view
	}
	resident := func(view []byte) bool {
		all := must(readMappings())
		return all[slices.IndexFunc(all, func(m mapping) bool { return m.start == uintptr(unsafe.Pointer(&view[0])) })].residentKiB > 0
	}

	program := open("my program")
	code, library := load(program, unix.PROT_READ), load(open("library"), unix.PROT_READ)
	data, relocated := load(program, unix.PROT_READ|unix.PROT_WRITE), load(program, unix.PROT_READ|unix.PROT_WRITE)
	data[0], relocated[0] = 'b', 'c'
	// An upgrade replaces the file under a running server.
	if err := errors.Join(unix.Mprotect(relocated, unix.PROT_READ), os.Rename(open("upgrade").Name(), program.Name())); err != nil {
		t.Fatal(err)
	}
	mapped, _, err := findMappings(fmt.Sprint("/proc/self/fd/", program.Fd()))
	if err := errors.Join(err, mapped.release()); err != nil {
		t.Fatal(err)
	}
	if resident(code) || !resident(library) {
		t.Errorf("resident: the code %v, another file %v", resident(code), resident(library))
	}
	if !bytes.Equal(code, content) || data[0] != 'b' || relocated[0] != 'c' {
		t.Errorf("the code starts with %q, the data with %q and the relocated part with %q", code[0], data[0], relocated[0])
	}
}
