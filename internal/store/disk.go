package store

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Logs hold secrets, so only their owner may read what is stored.
const (
	folderMode = 0o700
	fileMode   = 0o600
)

func createFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
}

func closeDurably(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }

// settle syncs and closes a file in the background, so that a busy disk stalls no parser. Finish waits for it.
func (d *Draft) settle(file *os.File) { d.syncs.Go(func() error { return closeDurably(file) }) }

// writeFile creates a file of the draft, and fills it.
func (d *Draft) writeFile(name string, fill func(io.Writer) error) error {
	file, err := createFile(filepath.Join(d.dir, name))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	d.settle(file)
	return err
}

// syncFolder makes the names in dir durable. Windows has no call for it.
func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return closeDurably(folder)
}

// listFolder returns the names in dir, and none if it does not exist.
func listFolder(dir string) ([]string, error) {
	children, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(children))
	for i, child := range children {
		names[i] = child.Name()
	}
	return names, err
}
