package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// releaseProgram frees the pages of the program's own file, which are most of an idle server's memory: each
// library's set-up touches a few, and Linux maps their neighbours too. The next request reads what it needs
// from the disk again, so a server that is small already keeps them.
func releaseProgram() error {
	const smallKiB = 35 << 10
	program, restKiB, err := findMappings("/proc/self/exe")
	if err != nil || program.residentKiB()+restKiB < smallKiB {
		return err
	}
	if restKiB < smallKiB/2 {
		return program.release()
	}
	// A busy spell has left little room. So the pages that idling needs, for a collection and a round of
	// timers, are read without their neighbours. That would be slow for requests, and lasts only a moment.
	if err := program.advise(unix.MADV_RANDOM); err != nil {
		return err
	}
	err = program.release()
	runtime.GC()
	time.Sleep(2 * time.Second)
	return errors.Join(err, program.advise(unix.MADV_NORMAL))
}

// mappedFile is the pristine mappings of the file behind a link in /proc.
type mappedFile struct {
	link     string
	mappings []mapping
}

// findMappings also returns how much is resident in all others.
func findMappings(link string) (file mappedFile, restKiB int, err error) {
	path, err := os.Readlink(link)
	if err != nil {
		return file, 0, err
	}
	all, err := readMappings()
	file.link = link
	for _, m := range all {
		if m.path == path && m.pristine {
			file.mappings = append(file.mappings, m)
		} else {
			restKiB += m.residentKiB
		}
	}
	return file, restKiB, err
}

func (f mappedFile) residentKiB() (total int) {
	for _, m := range f.mappings {
		total += m.residentKiB
	}
	return total
}

func (f mappedFile) advise(advice uintptr) error {
	for _, m := range f.mappings {
		if _, _, errno := unix.Syscall(unix.SYS_MADVISE, m.start, m.end-m.start, advice); errno != 0 {
			return os.NewSyscallError("madvise", errno)
		}
	}
	return nil
}

// release unmaps the pages, and drops from the system's cache those that no other process
// has mapped. MADV_PAGEOUT would do both, but only for the file's owner.
func (f mappedFile) release() error {
	file, err := os.Open(f.link)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := f.advise(unix.MADV_DONTNEED); err != nil {
		return err
	}
	return os.NewSyscallError("fadvise", unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
}

// mapping is a range of the process's addresses.
type mapping struct {
	start, end  uintptr
	path        string
	residentKiB int
	// pristine says that it is read-only and holds only what its file does. A read-only range can
	// hold more, which unmapping would lose: the loader's relocations, or a debugger's breakpoints.
	pristine bool
}

func readMappings() (all []mapping, err error) {
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(smaps)) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case !strings.HasSuffix(name, ":"):
			m := mapping{pristine: value[1] != 'w'}
			if at := strings.IndexByte(value, '/'); at >= 0 {
				m.path = value[at:]
			}
			_, err = fmt.Sscanf(name, "%x-%x", &m.start, &m.end)
			all = append(all, m)
		case name == "Rss:":
			_, err = fmt.Sscan(value, &all[len(all)-1].residentKiB)
		case (name == "Anonymous:" || name == "Swap:") && strings.TrimSpace(value) != "0 kB":
			all[len(all)-1].pristine = false
		}
		if err != nil {
			return nil, fmt.Errorf("read %q in smaps: %w", line, err)
		}
	}
	return all, nil
}
