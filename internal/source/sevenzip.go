package source

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/bodgit/sevenzip"
)

const (
	errNoSevenZipIndex  reason = "truncated: the index at the end of the 7z is missing or damaged"
	errSevenZipChecksum reason = "corrupt (7z: checksum error)"
)

func (w *walker) readSevenZip(it item, file *io.SectionReader) error {
	if !hasSoundIndex(file) {
		return errNoSevenZipIndex
	}
	var archive *sevenzip.Reader
	err := callSevenZip(func() (err error) {
		archive, err = sevenzip.NewReader(file, file.Size())
		return err
	})
	if errors.Is(err, errEncrypted) {
		return err
	} else if err != nil {
		return errNoSevenZipIndex
	}
	for _, f := range archive.File {
		// Members are compressed together as a rule, so none can be read past a damaged one.
		content := &sevenZipContent{file: f}
		err := w.readMember(it, member{
			name:    f.Name,
			mode:    f.Mode(),
			modTime: f.Modified,
			open:    func() (io.ReadCloser, error) { return content, nil },
			chained: true,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// hasSoundIndex verifies the index's checksum. The library does so only after parsing it, by
// when a damaged length may have asked for more memory than there is.
func hasSoundIndex(file *io.SectionReader) bool {
	const indexFieldsAt, headerSize = 12, 32
	var index struct {
		Offset, Size int64
		CRC          uint32
	}
	err := binary.Read(io.NewSectionReader(file, indexFieldsAt, headerSize), binary.LittleEndian, &index)
	if err != nil || index.Offset < 0 || index.Offset > file.Size() || index.Size < 0 {
		return false
	}
	sum := crc32.NewIEEE()
	_, err = io.CopyN(sum, io.NewSectionReader(file, headerSize+index.Offset, index.Size), index.Size)
	return err == nil && sum.Sum32() == index.CRC
}

// sevenZipContent reads a member and verifies its checksum, which the library leaves to us.
type sevenZipContent struct {
	file   *sevenzip.File
	reader io.ReadCloser
	sum    uint32
}

func (c *sevenZipContent) Read(p []byte) (n int, err error) {
	err = callSevenZip(func() (err error) {
		if c.reader == nil {
			if c.reader, err = c.file.Open(); err != nil {
				return err
			}
		}
		n, err = c.reader.Read(p)
		return err
	})
	c.sum = crc32.Update(c.sum, crc32.IEEETable, p[:n])
	if errors.Is(err, io.EOF) && c.file.CRC32 != 0 && c.sum != c.file.CRC32 {
		return n, errSevenZipChecksum
	}
	return n, err
}

func (c *sevenZipContent) Close() error {
	if c.reader == nil {
		return nil
	}
	return callSevenZip(c.reader.Close)
}

// callSevenZip calls into the library, which trusts an archive's index enough to panic on a bad one.
func callSevenZip(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("7z: %v", cause)
		}
	}()
	err = call()
	if failure, ok := errors.AsType[*sevenzip.ReadError](err); ok && failure.Encrypted {
		return errEncrypted
	}
	return err
}
