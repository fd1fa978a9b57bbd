package clients

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile gives path new content in one step, so that a client never reads half a file.
// It keeps the file's mode and writes through a symbolic link.
func replaceFile(path, content string) error {
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	// Users put tokens in these files, so a new one is private.
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return errors.New("it is read-only; make it writable and try again")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// followLinks returns the file that path stands for, which need not exist yet.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil // a new file rather than a link to one
	}
	if filepath.IsAbs(target) {
		return followLinks(target)
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	return followLinks(filepath.Join(dir, target))
}
