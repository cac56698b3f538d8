package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is more than most runs ever allocate.
const firstCollection = 64 << 20

// delayCollection spares a short run the garbage collector. After the first collection the usual pace returns.
func delayCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new([64]byte), func(pace int) {
		debug.SetGCPercent(pace)
		debug.SetMemoryLimit(math.MaxInt64)
	}, debug.SetGCPercent(-1))
}
