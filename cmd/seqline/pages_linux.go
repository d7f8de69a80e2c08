package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// releaseProgram frees the pages of the program's own file, which are most of an idle server's memory: each
// library's set-up touches a few, and Linux maps their neighbours too. The next request reads what it needs
// from the disk again, so a server that is small already keeps them.
func releaseProgram() error {
	const smallKiB = 35 << 10
	all, err := readMappings()
	if err != nil {
		return err
	}
	resident := 0
	for _, m := range all {
		resident += m.residentKiB
	}
	if resident < smallKiB {
		return nil
	}
	return releaseFile("/proc/self/exe", all)
}

// releaseFile unmaps the pages of the file behind a link in /proc, and drops from the system's cache
// those that no other process has mapped. MADV_PAGEOUT would do both, but only for the file's owner.
func releaseFile(link string, all []mapping) error {
	path, err := os.Readlink(link)
	if err != nil {
		return err
	}
	for _, m := range all {
		if m.path != path || !m.pristine {
			continue
		}
		if _, _, errno := unix.Syscall(unix.SYS_MADVISE, m.start, m.end-m.start, unix.MADV_DONTNEED); errno != 0 {
			return os.NewSyscallError("madvise", errno)
		}
	}
	file, err := os.Open(link)
	if err != nil {
		return err
	}
	defer file.Close()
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
