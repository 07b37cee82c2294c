"""Writes rustdoc's types, bounds and generics as Rust that compiles in another crate."""

from dataclasses import dataclass, replace

from rustdoc import Crate, Json, kind_of

# The items of other crates that are not at `CRATE::Name`, or for the standard library at `std::MODULE::Name`.
FOREIGN_PATHS = {
    ("bytes", "Bytes"): "tonic::codegen::Bytes",
    ("futures_core", "Stream"): "tokio_stream::Stream",
    ("http", "Request"): "tonic::codegen::http::Request",
    ("http", "Response"): "tonic::codegen::http::Response",
    ("http", "Uri"): "tonic::transport::Uri",
    ("http_body", "Body"): "tonic::codegen::Body",
    ("rayon_core", "ThreadPool"): "rayon::ThreadPool",
    ("serde_core", "Serialize"): "serde::Serialize",
    ("tokio", "JoinHandle"): "tokio::task::JoinHandle",
    ("tokio", "TcpListener"): "tokio::net::TcpListener",
    ("tokio_stream", "ReceiverStream"): "tokio_stream::wrappers::ReceiverStream",
    ("tonic", "Body"): "tonic::body::Body",
    ("tonic", "Channel"): "tonic::transport::Channel",
    ("tonic", "CompressionEncoding"): "tonic::codec::CompressionEncoding",
    ("tonic", "Endpoint"): "tonic::transport::Endpoint",
    ("tonic", "Error"): "tonic::transport::Error",
    ("tonic", "GrpcService"): "tonic::client::GrpcService",
    ("tonic", "InterceptedService"): "tonic::service::interceptor::InterceptedService",
    ("tonic", "Interceptor"): "tonic::service::Interceptor",
    ("tonic", "NamedService"): "tonic::server::NamedService",
    ("tonic", "Server"): "tonic::transport::Server",
    ("tonic", "StdError"): "tonic::codegen::StdError",
    ("tower_service", "Service"): "tonic::codegen::Service",
}


def in_angles(words: list[str]) -> str:
    return f"<{', '.join(words)}>" if words else ""


@dataclass(frozen=True)
class Syntax:
    crate: Crate
    # For the released crates, from the path where an item is defined to one by which it can be named.
    public_paths: dict[tuple[str, ...], str]
    # What `Self` stands for.
    self_type: str = "Self"
    # The name for a lifetime that is left out, where Rust would not infer it.
    elided_lifetime: str | None = None

    def path(self, path: Json) -> str:
        return self._name(path["id"]) + self._arguments(path["args"])

    def trait(self, path: Json, associated_types: list[str]) -> str:
        """A trait with some of its associated types fixed, like `FromStr<Err = BoardError>`."""
        arguments = self._angle_arguments(path["args"]["angle_bracketed"]) if path["args"] else []
        return self._name(path["id"]) + in_angles(arguments + associated_types)

    def type(self, value: Json) -> str:
        kind, content = kind_of(value)
        match kind:
            case "resolved_path":
                return self.path(content)
            case "generic":
                return self.self_type if content == "Self" else str(content)
            case "primitive":
                return str(content)
            case "tuple":
                return "(" + "".join(f"{self.type(member)}, " for member in content) + ")"
            case "slice":
                return f"[{self.type(content)}]"
            case "array":
                return f"[{self.type(content['type'])}; {content['len']}]"
            case "impl_trait":
                return f"impl {self.bounds(content)}"
            case "dyn_trait":
                bounds = [self.path(bound["trait"]) for bound in content["traits"]]
                if content["lifetime"]:
                    bounds.append(content["lifetime"])
                return f"(dyn {' + '.join(bounds)})"
            case "borrowed_ref":
                lifetime = content["lifetime"] or self.elided_lifetime or ""
                mutability = "mut " if content["is_mutable"] else ""
                return f"&{lifetime} {mutability}{self.type(content['type'])}"
            case "qualified_path":
                owner = self.type(content["self_type"])
                # rustdoc gives no path for the trait of `T::Name`.
                if content["trait"] is None or not content["trait"]["path"]:
                    return f"{owner}::{content['name']}"
                return f"<{owner} as {self.path(content['trait'])}>::{content['name']}"
        raise NotImplementedError(f"a type of kind {kind}")

    def bounds(self, bounds: Json) -> str:
        words = []
        for bound in bounds:
            kind, content = kind_of(bound)
            if kind == "outlives":
                words.append(self._lifetime(content))
            elif kind == "trait_bound":
                mark = "?" if content["modifier"] == "maybe" else ""
                words.append(mark + self.path(content["trait"]))
            else:
                raise NotImplementedError(f"a bound of kind {kind}")
        return " + ".join(words)

    def parameters(self, generics: Json) -> list[str]:
        """The generic parameters, without their bounds. An `impl Trait` argument is not one."""
        names = []
        for parameter in generics["params"]:
            kind, content = kind_of(parameter["kind"])
            if kind == "const":
                raise NotImplementedError("a const parameter")
            if not content.get("is_synthetic"):
                names.append(parameter["name"])
        return names

    def where_clause(self, generics: Json) -> str:
        """Every bound, whether it was written beside its parameter or after `where`."""
        predicates = []
        for parameter in generics["params"]:
            content = parameter["kind"].get("type")
            if content and content["bounds"] and not content["is_synthetic"]:
                predicates.append(f"{parameter['name']}: {self.bounds(content['bounds'])}")
        for predicate in generics["where_predicates"]:
            kind, content = kind_of(predicate)
            if kind == "lifetime_predicate":
                predicates.append(f"{content['lifetime']}: {' + '.join(content['outlives'])}")
            else:
                predicates.append(f"{self.type(content['type'])}: {self.bounds(content['bounds'])}")
        return f" where {', '.join(predicates)}" if predicates else ""

    def _name(self, item_id: int) -> str:
        defined_at = self.crate.defining_path(item_id)
        crate = defined_at[0]
        name = defined_at[-1]
        if crate.startswith("coinperm_"):
            return self.public_paths[defined_at]
        if crate in ("std", "core", "alloc"):
            return f"std::{defined_at[1]}::{name}"
        return FOREIGN_PATHS.get((crate, name), f"{crate}::{name}")

    def _lifetime(self, name: str) -> str:
        if name == "'_" and self.elided_lifetime:
            return self.elided_lifetime
        return name

    def _arguments(self, arguments: Json) -> str:
        if arguments is None:
            return ""
        kind, content = kind_of(arguments)
        if kind == "angle_bracketed":
            return in_angles(self._angle_arguments(content))
        # In `Fn(&T) -> U`, a lifetime that is left out belongs to that function.
        inner = replace(self, elided_lifetime=None)
        inputs = ", ".join(inner.type(value) for value in content["inputs"])
        output = f" -> {inner.type(content['output'])}" if content["output"] else ""
        return f"({inputs}){output}"

    def _angle_arguments(self, arguments: Json) -> list[str]:
        words = []
        for argument in arguments["args"]:
            if "lifetime" in argument:
                words.append(self._lifetime(argument["lifetime"]))
            else:
                words.append(self.type(argument["type"]))
        for constraint in arguments["constraints"]:
            words.append(f"{constraint['name']} = {self.type(constraint['binding']['equality']['type'])}")
        return words
