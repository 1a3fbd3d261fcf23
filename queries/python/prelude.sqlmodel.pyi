# SQLModel, which joins pydantic's models to SQLAlchemy's sessions.

import pydantic
import sqlalchemy

M = TypeVar("M")

class SQLModel(pydantic.BaseModel):
    def sqlmodel_update(self, values, **options) -> Self: ...

class Session(sqlalchemy.Session):
    def exec(self, statement: sqlalchemy.Select[M], **options) -> sqlalchemy.ScalarResult[M]: ...

class AsyncSession(Session): ...

select = sqlalchemy.select
