//! Mockito and MockK, which rewrite the classes that they mock. The probes lie outside their code, so a stubbed call
//! has its row. To run the real method they call it once more, by reflection, and that entry must have none.

use calltape_options::Options;
use memchr::memmem;

/// What runs between a mock's two entries. Left unwoven, it leaves the real method's work under the call's one row.
const INTERNALS: [&str; 2] = ["org.mockito.internal.", "org.mockito.Answers"];

/// What a rewritten method calls first.
const DISPATCHERS: [&str; 2] = ["/MockMethodDispatcher", "/JvmMockKDispatcher"];

/// The class of a mock lies in the library's own packages if it stands for a type of the JDK.
pub fn is_generated_mock(class: &str) -> bool {
    class.contains("$MockitoMock$") && !class.contains("$auxiliary$")
}

pub fn is_internal(class: &str) -> bool {
    INTERNALS.iter().any(|start| class.starts_with(start)) && !is_generated_mock(class)
}

pub fn is_mocked(class_file: &[u8]) -> bool {
    DISPATCHERS.iter().any(|name| memmem::find(class_file, name.as_bytes()).is_some())
}

/// Where a mock is made, where the real method is called, and where Mockito sets a field.
pub fn hooks(options: &Options, class: &str) -> Option<&'static str> {
    Some(match class {
        "org.mockito.internal.creation.bytebuddy.MockMethodAdvice" => {
            "tryInvoke( entry Agents.callsReal 0\ntryInvoke( exit Agents.calledReal 0"
        }
        "org.mockito.internal.util.reflection.ReflectionMemberAccessor"
        | "org.mockito.internal.util.reflection.InstrumentationMemberAccessor"
            if options.values =>
        {
            "set(Ljava/lang/reflect/Field; return Agents.setField 1 2"
        }
        "org.mockito.internal.util.MockUtil" => "createMock( return Agents.createdMock top 0",
        "io.mockk.impl.instantiation.AbstractMockFactory" => {
            "mockk( return Agents.mocked top\nspyk( return Agents.spied top"
        }
        "io.mockk.proxy.jvm.advice.MethodCall" => {
            "call( entry Agents.callsReal 0:method:java/lang/reflect/Method\ncall( exit Agents.calledReal 0"
        }
        _ => return None,
    })
}
