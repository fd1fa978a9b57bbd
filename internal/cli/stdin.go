package cli

import (
	"context"
	"io"
	"sync"
)

// interruptible returns a reader whose Read ends when ctx does, though r's may block for ever.
// Nothing is read from r until it is asked for.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	return lazyReader(sync.OnceValue(func() io.Reader {
		out, in := io.Pipe()
		context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(in, r)
			in.CloseWithError(err)
		}()
		return out
	}))
}

type lazyReader func() io.Reader

func (open lazyReader) Read(p []byte) (int, error) { return open().Read(p) }
