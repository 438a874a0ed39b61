from tests.trainer.conftest import trainer as trainer
