package daemon

import (
	"os"

	"golang.org/x/sys/unix"
)

// cacheProgramInHugePages asks the kernel to keep this program's file in its cache as huge pages. Each client then maps
// it with a few faults, not dozens, which saves a short call up to a fifth of its time. A kernel that cannot just declines.
func cacheProgramInHugePages() {
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return
	}
	// Older kernels do this only for code.
	if mapping, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE); err == nil {
		_ = unix.Madvise(mapping, unix.MADV_COLLAPSE)
		_ = unix.Munmap(mapping)
	}
}
