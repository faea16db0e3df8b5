package act

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/session"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/locator"
)

// File is a file to upload. Its bytes travel with it, as the browser may have another file system.
type File struct {
	inpage.FileName
	Data []byte
}

const uploadPiece = 2 << 20

// Upload gives files to a file input, to the picker that a click on the target opens, or to a drop zone.
func (a *Actor) Upload(ctx context.Context, target locator.Target, files []File) error {
	var at inFrame
	var receiver inpage.UploadTarget
	err := a.attempt(ctx, target, func(found inFrame) (err error) {
		at = found
		receiver, err = ask(ctx, at, inpage.FindUploadTarget, nil)
		a.hoverToReveal(ctx, at, err)
		return err
	})
	if err != nil {
		return err
	}
	if !receiver.IsInput && (receiver.Clicks || !receiver.Drops) {
		timeout := a.Timeout
		if receiver.Drops {
			timeout = min(timeout, settle.Response)
		}
		frame, key, err := a.openPicker(ctx, pinnedIn(at.frame, receiver.Pinned), timeout)
		switch {
		case err == nil:
			return a.setFiles(ctx, frame, key, files)
		case !errors.Is(err, context.DeadlineExceeded):
			return err
		case !receiver.Drops:
			return drivers.Errorf(codes.WrongElement, "it was clicked, but opened no file picker, and it takes no drop").
				Try("upload 'input[type=file]' FILE")
		}
	}
	return a.setFiles(ctx, at.frame, receiver.Key, files)
}

// openPicker clicks an element, and returns the file input that then asks for files.
func (a *Actor) openPicker(ctx context.Context, button inFrame, timeout time.Duration) (frame drivers.Frame, key int, err error) {
	defer a.StandInForPickers(ctx, button.frame)()
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	return a.Tab.Page.CatchFileChooser(waiting, func() error {
		err := a.clickOn(ctx, button)
		time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
		return err
	})
}

// StandInForPickers turns a frame's showOpenFilePicker into a file input, and its showSaveFilePicker into a download, until done.
func (a *Actor) StandInForPickers(ctx context.Context, frame *session.Frame) (done func()) {
	_, _ = inpage.StandInForPickers.Call(ctx, frame, inpage.PickerOverride{Milliseconds: time.Minute.Milliseconds()})
	documents := a.Tab.Documents()
	return func() {
		if a.Tab.Documents() == documents && !a.Tab.Loading() {
			_, _ = inpage.StandInForPickers.Call(ctx, frame, inpage.PickerOverride{})
		}
	}
}

func (a *Actor) setFiles(ctx context.Context, frame drivers.Frame, key int, files []File) error {
	first, staged := true, inpage.StagedFiles{Key: key}
	for index, file := range files {
		staged.Files = append(staged.Files, file.FileName)
		pieces := append(slices.Collect(slices.Chunk(file.Data, uploadPiece)), []byte{})
		for _, piece := range pieces[:max(1, len(pieces)-1)] {
			if _, err := inpage.StageFile.Call(ctx, frame, inpage.FilePiece{File: index, First: first, Data: piece}); err != nil {
				return err
			}
			first = false
		}
	}
	taken, err := inpage.SetFiles.Call(ctx, frame, staged)
	// A page may read the files before it sends them.
	a.Tab.Tracker.ExpectWrite()
	if err != nil {
		return Delivered(err)
	}
	if !taken && !a.Tab.Tracker.Wrote() {
		return drivers.Errorf(codes.NoEffect, "the files were dropped on it, and the page did nothing").
			Try("upload 'input[type=file]' FILE, or the button that opens the picker")
	}
	return a.Flush(ctx)
}
