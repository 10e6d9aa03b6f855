//! Two patient notes in NBME's layout.

use super::Sandbox;

pub const TRAIN: &str = "\
id,case_num,pn_num,feature_num,annotation,location
00016_000,0,00016,000,['fever'],['17 22']
00016_001,0,00016,001,['Sister DVT'],['24 30;35 38']
00017_000,0,00017,000,[],[]
00017_001,0,00017,001,['clot'],['13 17']
";

impl Sandbox {
    /// Holds [`TRAIN`] as `train.csv`, with its notes and features.
    pub fn with_notes() -> Self {
        let sandbox = Self::with("train.csv", TRAIN);
        sandbox.write("features.csv", "feature_num,case_num,feature_text\n000,0,Fever\n001,0,Family-clot\n");
        let notes = "16,0,\"🤒 No cough.\r\nHas fever. Sister had DVT\"\n17,0,Mother had a clot\n";
        sandbox.write("patient_notes.csv", format!("pn_num,case_num,pn_history\n{notes}"));
        sandbox
    }
}
