package server

import "time"

// The limits that docs/security.md states.
const (
	maxRequestBytes = 256 << 10
	maxHeaderBytes  = 64 << 10
	// maxItemBytes is what the objects in one answer may add up to. It leaves room
	// for the rest under the 4 MiB that gRPC clients accept by default.
	maxItemBytes = 3 << 20
	// chunkBytes is where a stream starts a new message. A reader that stops
	// reading pins about two.
	chunkBytes = 64 << 10

	maxFilterValues  = 1000
	maxNameBytes     = 1 << 10
	maxSelectorBytes = 8 << 10

	defaultPageSize, maxPageSize = 1000, 10_000

	maxTextBytes = 4 << 10
	maxOwners    = 50

	// maxTreeRefs counts each object, cause and owner in a tree, since each costs about the same to send.
	maxTreeRefs, maxTreeChildren, maxTreeDepth = 1000, 100, 32

	// Calls that are not streams have the same limits, and are counted apart.
	maxStreamsPerCaller = 1024
	maxStreams          = 4096
	maxProbes           = 32
	// maxHeldPerCaller bounds the objects that the streams of a caller with
	// partial rights keep track of, at some 40 bytes each.
	maxHeldPerCaller = 1_000_000

	// generationRate is how many times a second GetGeneration may ask one API server.
	generationRate = 100

	heartbeatInterval = 15 * time.Second
	// requestTimeout is for a handshake, for headers, and for the request that follows them.
	requestTimeout = 10 * time.Second
	// answerTimeout is for an HTTP answer that is not a stream.
	answerTimeout = time.Minute
	idleTimeout   = 5 * time.Minute
	// shutdownGrace is how long calls have to finish before their connections are cut.
	shutdownGrace = 2 * time.Second
)
