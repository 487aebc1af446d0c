// The messages of health.proto that the page reads, as protojson writes them:
// a field with its zero value is left out.

interface ObjectRef { cluster?: string; apiVersion?: string; kind?: string; namespace?: string; name?: string; uid?: string }
interface Verdict { phase?: string; state?: string; reason?: string; message?: string; rule?: string }
interface Cause { ref?: ObjectRef; phase?: string; reason?: string; message?: string; node?: string }

interface Health {
  ref: ObjectRef;
  phase?: string;
  own?: Verdict;
  causes?: Cause[];
  totalCauses?: number;
  since?: string;
  stale?: boolean;
  owners?: ObjectRef[];
}

interface TreeNode { health: Health; children?: TreeNode[]; counted?: boolean; omittedChildren?: number }
interface Transition { time?: string; fromPhase?: string; toPhase?: string; fromState?: string; toState?: string; cause?: Cause }
interface GetHealthResponse extends TreeNode { transitions?: Transition[] }
interface WatchHealthResponse { changed?: Health[]; removed?: ObjectRef[]; snapshot?: boolean; synced?: boolean; resumeToken?: string }

interface GetCoverageResponse {
  kinds?: { cluster?: string; apiVersion?: string; kind?: string; namespace?: string; state?: string; reason?: string }[];
  clusters?: { name?: string; state?: string; reason?: string }[];
}
