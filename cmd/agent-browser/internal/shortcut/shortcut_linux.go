package shortcut

import (
	"runtime"
	"syscall"
	"unsafe"

	"github.com/agentbrowser/agent-browser/internal/codes"
)

func init() {
	// A terminal may want colour and questions.
	if isTerminal(0) || isTerminal(1) {
		return
	}
	folder, _ := syscall.Getenv("AGENT_BROWSER_SOCKET_DIR")
	if home, _ := syscall.Getenv("HOME"); folder == "" {
		folder = home + "/.agent-browser/run"
	}
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer syscall.Close(socket)
	if syscall.Connect(socket, &syscall.SockaddrUnix{Name: folder + "/" + SocketName}) != nil {
		return
	}
	// Once the offer is out, the call may run, so only a daemon that hangs up may be passed over.
	if call := offer(); call == nil || !send(socket, FrameOffer, call) {
		return
	}
	if kind, _ := receive(socket); kind == FrameAccepted {
		// With a processor to spare, the runtime would poll all through our wait, and take turns from the browser.
		runtime.GOMAXPROCS(1)
		syscall.Exit(relay(socket))
	}
}

func isTerminal(descriptor uintptr) bool {
	var modes syscall.Termios
	_, _, failure := syscall.Syscall(syscall.SYS_IOCTL, descriptor, syscall.TCGETS, uintptr(unsafe.Pointer(&modes)))
	return failure == 0
}

func offer() []byte {
	dir, err := syscall.Getwd()
	commandLine, missing := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil || missing != nil {
		return nil
	}
	defer syscall.Close(commandLine)
	call := append(append(make([]byte, 0, 8<<10), dir...), 0)
	for _, variable := range syscall.Environ() {
		call = append(append(call, variable...), 0)
	}
	call = append(call, 0)
	var piece [1024]byte
	for count := len(piece); count == len(piece); {
		count = readFully(commandLine, piece[:])
		call = append(call, piece[:count]...)
	}
	return call
}

func relay(socket int) (status int) {
	written := true
	for {
		switch kind, payload := receive(socket); kind {
		case FrameExit:
			if written {
				return int(payload[0])
			}
			writeFully(2, []byte(codes.UnwrittenOutput))
			return max(int(payload[0]), 1)
		case FrameStdout:
			written = writeFully(1, payload) && written
		case FrameStderr:
			writeFully(2, payload)
		case FrameReadStdin:
			piece := make([]byte, 256<<10)
			send(socket, FrameAnswer, piece[:readFully(0, piece)])
		case 0:
			writeFully(2, []byte("✗ "+LostMessage+" [daemon_lost]\nTry: "+LostHint+"\n"))
			return 1
		default:
			send(socket, FrameNoAnswer, nil)
		}
	}
}

func send(socket int, kind byte, payload []byte) bool {
	size := len(payload)
	return writeFully(socket, append([]byte{kind, byte(size >> 24), byte(size >> 16), byte(size >> 8), byte(size)}, payload...))
}

// receive returns the kind 0 when the connection has ended.
func receive(socket int) (kind byte, payload []byte) {
	var header [5]byte
	if readFully(socket, header[:]) < len(header) {
		return 0, nil
	}
	payload = make([]byte, int(header[1])<<24|int(header[2])<<16|int(header[3])<<8|int(header[4]))
	if readFully(socket, payload) < len(payload) {
		return 0, nil
	}
	return header[0], payload
}

func readFully(descriptor int, into []byte) int { return transfer(syscall.Read, descriptor, into) }

func writeFully(descriptor int, data []byte) bool {
	return transfer(syscall.Write, descriptor, data) == len(data)
}

// transfer goes on to the end of the data or of the stream. A caller's pipe may have been left non-blocking.
func transfer(move func(int, []byte) (int, error), descriptor int, data []byte) (done int) {
	for done < len(data) {
		switch count, err := move(descriptor, data[done:]); {
		case err == syscall.EAGAIN:
			_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 1e6}, nil)
		case err == syscall.EINTR:
		case count <= 0:
			return done
		default:
			done += count
		}
	}
	return done
}
