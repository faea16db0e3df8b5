// Package shortcut passes a call to a running daemon before the rest of the program has been initialised.
//
// Starting the libraries that the daemon needs takes longer than most steps do. Go initialises packages in the
// order of their import paths as their imports allow, so this one, which must import only runtime, syscall and constants, runs
// before all that need os. If it cannot serve the call, nothing has run, and main goes on as usual.
package shortcut

// The kinds of frame that the daemon package shares with this one. A frame is a kind, a length and a payload.
const (
	// FrameOffer holds the directory, the environment, an empty string and the command line, each ended by NUL.
	// The daemon accepts it only from its own program, and if main would have chosen it; otherwise it hangs up.
	FrameOffer    = 'S'
	FrameAccepted = 'A'
	FrameStdout   = 'o'
	FrameStderr   = 'e'
	FrameExit     = 'x'
	// The daemon asks for input with this, and the client sends FrameAnswer or FrameNoAnswer.
	FrameReadStdin = 'i'
	FrameAnswer    = 'a'
	FrameNoAnswer  = 'n'
)

// SocketName is that of the daemon's socket in its folder.
const SocketName = "agent-browser.sock"

// What a client says when the daemon dies under it.
const (
	LostMessage = "the background process died during the call, so its sessions are lost"
	LostHint    = "open URL to start again"
)
